import type { BinaryOp, GraphNode, NodeOf, UnaryOp } from "../graph/graph.js";
import { type Shape, sizeOf } from "../graph/shape.js";
import { dropoutThreshold } from "../noise.js";
import { viewOf } from "./fusion.js";

/** Each passes NaN on, as the other devices do, so that divergence shows. */
const FORMULAS: Readonly<Record<UnaryOp | BinaryOp | "select", (...operands: string[]) => string>> = {
  neg: (x) => `-${x}`,
  abs: (x) => `fabsf(${x})`,
  sign: (x) => `${x} > 0.0f ? 1.0f : ${x} < 0.0f ? -1.0f : ${x}`,
  floor: (x) => `floorf(${x})`,
  sqrt: (x) => `sqrtf(${x})`,
  exp: (x) => `expf(${x})`,
  log: (x) => `logf(${x})`,
  sin: (x) => `sinf(${x})`,
  cos: (x) => `cosf(${x})`,
  erf: (x) => `erff(${x})`,
  tanh: (x) => `tanhf(${x})`,
  sigmoid: (x) => `1.0f / (1.0f + expf(-${x}))`,
  softplus: (x) => `larger(${x}, 0.0f) + log1pf(expf(-fabsf(${x})))`,
  relu: (x) => `larger(${x}, 0.0f)`,
  add: (a, b) => `${a} + ${b}`,
  sub: (a, b) => `${a} - ${b}`,
  // The compiler may fuse a plain product into a sum in one kernel and not in another. A value must come out the same
  // wherever it is computed, since the gradient of a maximum looks for the element that equals it.
  mul: (a, b) => `__fmul_rn(${a}, ${b})`,
  div: (a, b) => `${a} / ${b}`,
  pow: (a, b) => `powf(${a}, ${b})`,
  max: (a, b) => `larger(${a}, ${b})`,
  min: (a, b) => `smaller(${a}, ${b})`,
  greater: (a, b) => `${a} > ${b} ? 1.0f : 0.0f`,
  greaterEqual: (a, b) => `${a} >= ${b} ? 1.0f : 0.0f`,
  equal: (a, b) => `${a} == ${b} ? 1.0f : 0.0f`,
  select: (condition, a, b) => `${condition} != 0.0f ? ${a} : ${b}`,
};

/** A kernel's argument: a stored node or a view of one, or the seed of the run. */
export type Argument = GraphNode | "seed";

/** Writes the C statements that compute one element of a node from the stored nodes behind it. */
export class ExpressionWriter {
  readonly lines: string[] = [];
  /** Named a0, a1 and so on. */
  readonly arguments: Argument[] = [];
  readonly #isStored: (node: GraphNode) => boolean;
  /** The variables in scope, by what they hold. */
  #known = new Map<string, string>();
  #variables = 0;

  constructor(isStored: (node: GraphNode) => boolean) {
    this.#isStored = isStored;
  }

  /** A variable or a literal that holds the node's element at this row-major index. */
  element(node: GraphNode, at: string): string {
    const index = sizeOf(node.shape) === 1 ? "0u" : at;
    if (node.op === "constant" && node.values.length === 1) return literal(node.values[0]);
    const key = `${node.id}@${index}`;
    const value =
      this.#known.get(key) ??
      (this.#isStored(viewOf(node).whole)
        ? this.#define("float", `${this.#argument(node)}[${index}]`)
        : this.#compute(node, index));
    this.#known.set(key, value);
    return value;
  }

  #compute(node: GraphNode, index: string): string {
    const [x] = node.operands;
    switch (node.op) {
      case "noise":
        return this.#define("float", this.#noise(node, index));
      case "reshape":
        return this.element(x, index);
      case "broadcast":
        return this.#broadcast(x, node.shape, index);
      case "transpose": {
        const strides = stridesOf(x.shape);
        const moved = node.order.map((axis) => strides[axis]);
        return this.element(x, this.#index(offsetOf(index, node.shape, moved)));
      }
      case "slice":
        return this.element(
          x,
          this.#moved(index, node.shape, x.shape, `${node.start * stridesOf(x.shape)[node.axis]}u`),
        );
      case "concat":
        return this.#concat(node, index, node.operands, 0);
      case "gather":
        return this.#gather(node, index);
      default: {
        const operands = node.operands.map((operand) => this.#broadcast(operand, node.shape, index));
        return this.#define("float", FORMULAS[node.op as keyof typeof FORMULAS](...operands));
      }
    }
  }

  #noise({ noise, stream }: NodeOf<"noise">, index: string): string {
    const common = `${this.#argument("seed")}, ${stream}u, ${index}`;
    if (noise.kind === "normal") return `drawNormal(${common})`;
    return `drawHalfWord(${common}) < ${dropoutThreshold(noise.rate)}u ? 0.0f : ${literal(1 / (1 - noise.rate))}`;
  }

  #broadcast(x: GraphNode, shape: Shape, index: string): string {
    const padded = [...new Array<number>(shape.length - x.shape.length).fill(1), ...x.shape];
    const strides = stridesOf(padded).map((stride, axis) => (padded[axis] === 1 ? 0 : stride));
    return this.element(x, this.#index(offsetOf(index, shape, strides)));
  }

  /** Finds the part by halving. `start` is where the first of `parts` begins along the axis. */
  #concat(node: NodeOf<"concat">, index: string, parts: readonly GraphNode[], start: number): string {
    const { shape, axis } = node;
    const position = this.#index(positionOf(index, shape, axis));
    if (parts.length === 1) {
      const strides = stridesOf(parts[0].shape);
      const offset = `${offsetOf(index, shape, strides)} - ${start * strides[axis]}u`;
      return this.element(parts[0], this.#index(offset));
    }
    const [first, rest] = [parts.slice(0, parts.length >> 1), parts.slice(parts.length >> 1)];
    const middle = first.reduce((end, part) => end + part.shape[axis], start);
    return this.#branch(
      `${position} < ${middle}u`,
      () => this.#concat(node, index, first, start),
      () => this.#concat(node, index, rest, middle),
    );
  }

  #gather({ shape, axis, operands: [x, indices] }: NodeOf<"gather">, index: string): string {
    const chosen = this.element(indices, this.#index(positionOf(index, shape, axis)));
    const strides = stridesOf(x.shape);
    const offset = `${offsetOf(index, shape, strides.with(axis, 0))} + (unsigned)${chosen} * ${strides[axis]}u`;
    // Reading out of bounds would break the card's context for the whole process.
    return this.#branch(
      `${chosen} >= 0.0f && ${chosen} < ${literal(x.shape[axis])}`,
      () => this.element(x, this.#index(offset)),
      () => literal(NaN),
    );
  }

  #moved(index: string, shape: Shape, within: Shape, start: string): string {
    return this.#index(`${offsetOf(index, shape, stridesOf(within))} + ${start}`);
  }

  #branch(condition: string, whenTrue: () => string, whenFalse: () => string): string {
    const name = `v${this.#variables++}`;
    const outside = this.#known;
    const arm = (value: () => string, closing: string): void => {
      this.#known = new Map(outside);
      const assignment = `${name} = ${value()};`;
      this.lines.push(assignment, closing);
    };
    this.lines.push(`float ${name};`, `if (${condition}) {`);
    arm(whenTrue, "} else {");
    arm(whenFalse, "}");
    this.#known = outside;
    return name;
  }

  #index(formula: string): string {
    return /^\w+$/.test(formula) ? formula : this.#define("unsigned", formula);
  }

  #define(type: "float" | "unsigned", formula: string): string {
    if (!this.#known.has(formula)) {
      this.#known.set(formula, `v${this.#variables++}`);
      this.lines.push(`const ${type} ${this.#known.get(formula)} = ${formula};`);
    }
    return this.#known.get(formula) as string;
  }

  #argument(argument: Argument): string {
    if (!this.arguments.includes(argument)) this.arguments.push(argument);
    return `a${this.arguments.indexOf(argument)}`;
  }
}

export function literal(value: number): string {
  const single = Float32Array.of(value);
  if (!Number.isFinite(single[0])) return `__uint_as_float(${new Uint32Array(single.buffer)[0]}u)`;
  const digits = `${single[0].toExponential()}f`;
  return value < 0 ? `(${digits})` : digits;
}

function stridesOf(shape: Shape): number[] {
  return shape.map((_, axis) => sizeOf(shape.slice(axis + 1)));
}

function positionOf(index: string, shape: Shape, axis: number): string {
  const unit = shape.map((_, other) => Number(other === axis));
  return offsetOf(index, shape, unit);
}

/** The sum of the index's coordinates in `shape` times `strides`, with neighbouring axes merged where they can be. */
function offsetOf(index: string, shape: Shape, strides: readonly number[]): string {
  const runs: { divisor: number; length: number; stride: number }[] = [];
  let divisor = 1;
  for (let axis = shape.length - 1; axis >= 0; divisor *= shape[axis--]) {
    if (shape[axis] === 1) continue;
    const last = runs.at(-1);
    if (last && last.stride * last.length === strides[axis]) last.length *= shape[axis];
    else runs.push({ divisor, length: shape[axis], stride: strides[axis] });
  }
  const step = (operator: string, operand: number): string => (operand === 1 ? "" : ` ${operator} ${operand}u`);
  const terms = runs.map(({ divisor, length, stride }, run) => {
    const wrapped = run === runs.length - 1 ? "" : step("%", length);
    return stride === 0 ? "" : `${index}${step("/", divisor)}${wrapped}${step("*", stride)}`;
  });
  return terms.filter(Boolean).join(" + ") || "0u";
}
