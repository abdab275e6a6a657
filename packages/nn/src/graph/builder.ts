import type { BinaryOp, GraphNode, Operation, Reduction, UnaryOp } from "./graph.js";
import { broadcastShape, type Shape, sameShape, sizeOf } from "./shape.js";
import { simplify } from "./simplify.js";

/** Makes nodes, simplifies each as it is made, and never makes the same one twice. */
export class GraphBuilder {
  readonly #made = new Map<string, GraphNode>();

  add(operation: Operation, shape: Shape, operands: readonly GraphNode[] = []): GraphNode {
    const node: GraphNode = { ...operation, id: this.#made.size, shape: [...shape], operands };
    const simpler = simplify(node, this);
    if (simpler) return simpler;
    const key = keyOf(node);
    if (!this.#made.has(key)) this.#made.set(key, node);
    return this.#made.get(key) as GraphNode;
  }

  fill(value: number, shape: Shape = []): GraphNode {
    return this.broadcast(this.add({ op: "constant", values: Float32Array.of(value) }, []), shape);
  }

  constant(values: ArrayLike<number>, shape: Shape): GraphNode {
    for (let index = 1; index < values.length; index++) {
      if (values[index] !== values[0]) return this.add({ op: "constant", values: Float32Array.from(values) }, shape);
    }
    return this.fill(values[0], shape);
  }

  unary(op: UnaryOp, x: GraphNode): GraphNode {
    return this.add({ op }, x.shape, [x]);
  }

  binary(op: BinaryOp, a: GraphNode | number, b: GraphNode | number): GraphNode {
    return this.#elementwise(op, [a, b]);
  }

  select(condition: GraphNode, whereTrue: GraphNode | number, whereFalse: GraphNode | number): GraphNode {
    return this.#elementwise("select", [condition, whereTrue, whereFalse]);
  }

  /** Keeps the reduced axes, with length 1. */
  reduce(reduction: Reduction, x: GraphNode, axes: readonly number[]): GraphNode {
    const runs: number[][] = [];
    for (const axis of axes.toSorted((a, b) => a - b)) {
      if (runs.at(-1)?.at(-1) === axis - 1) runs[runs.length - 1].push(axis);
      else runs.push([axis]);
    }
    return runs.reduce((partial, run) => {
      const shape = partial.shape.map((length, axis) => (run.includes(axis) ? 1 : length));
      return this.add({ op: "reduce", reduction, axes: run }, shape, [partial]);
    }, x);
  }

  matMul(a: GraphNode, b: GraphNode, transposeA: boolean, transposeB: boolean): GraphNode {
    const [rows, inner] = transposeA ? a.shape.slice(-2).reverse() : a.shape.slice(-2);
    const [innerOfB, columns] = transposeB ? b.shape.slice(-2).reverse() : b.shape.slice(-2);
    if (inner !== innerOfB) throw new RangeError(`matMul cannot take ${rows} × ${inner} by ${innerOfB} × ${columns}.`);
    const batch = broadcastShape(a.shape.slice(0, -2), b.shape.slice(0, -2));
    const operands = [a, b].map((x) => this.broadcast(x, [...batch, ...x.shape.slice(-2)]));
    return this.add({ op: "matMul", transposeA, transposeB }, [...batch, rows, columns], operands);
  }

  reshape(x: GraphNode, shape: Shape): GraphNode {
    if (sizeOf(shape) !== sizeOf(x.shape)) throw new RangeError(`reshape cannot turn [${x.shape}] into [${shape}].`);
    return this.add({ op: "reshape" }, shape, [x]);
  }

  broadcast(x: GraphNode, shape: Shape): GraphNode {
    return sameShape(x.shape, shape) ? x : this.add({ op: "broadcast" }, shape, [x]);
  }

  transpose(x: GraphNode, order: readonly number[]): GraphNode {
    const shape = order.map((axis) => x.shape[axis]);
    return this.add({ op: "transpose", order }, shape, [x]);
  }

  slice(x: GraphNode, axis: number, start: number, length: number): GraphNode {
    return this.add({ op: "slice", axis, start }, x.shape.with(axis, length), [x]);
  }

  concat(parts: readonly GraphNode[], axis: number): GraphNode {
    const length = parts.reduce((total, part) => total + part.shape[axis], 0);
    return this.add({ op: "concat", axis }, parts[0].shape.with(axis, length), parts);
  }

  gather(x: GraphNode, indices: GraphNode, axis: number): GraphNode {
    const count = sizeOf(indices.shape);
    const taken = this.add({ op: "gather", axis }, x.shape.with(axis, count), [x, this.reshape(indices, [count])]);
    return this.reshape(taken, x.shape.toSpliced(axis, 1, ...indices.shape));
  }

  #elementwise(op: BinaryOp | "select", values: readonly (GraphNode | number)[]): GraphNode {
    const operands = values.map((value) => (typeof value === "number" ? this.fill(value) : value));
    return this.add({ op }, broadcastShape(...operands.map(({ shape }) => shape)), operands);
  }
}

function keyOf(node: GraphNode): string {
  if (node.op === "constant") return node.shape.length === 0 ? `=${node.values[0]}` : `#${node.id}`;
  return JSON.stringify({ ...node, id: undefined, operands: node.operands.map(({ id }) => id) });
}
