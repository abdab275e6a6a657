import type { Noise } from "../noise.js";
import { type Shape, sizeOf } from "./shape.js";

export const UNARY_OPS = [
  "neg",
  "abs",
  "sign",
  "floor",
  "sqrt",
  "exp",
  "log",
  "sin",
  "cos",
  "erf",
  "tanh",
  "sigmoid",
  "softplus",
  "relu",
] as const;

export const BINARY_OPS = [
  "add",
  "sub",
  "mul",
  "div",
  "pow",
  "max",
  "min",
  "greater",
  "greaterEqual",
  "equal",
] as const;

export type UnaryOp = (typeof UNARY_OPS)[number];
export type BinaryOp = (typeof BINARY_OPS)[number];
export type Reduction = "sum" | "mean" | "max" | "min";

/** Every value is a row-major float32 array. Truth values are 0 and 1, and indices are whole floats. */
export type Operation =
  /** Fed on each run. */
  | { readonly op: "input"; readonly name: string }
  /** Kept by the executor between runs. */
  | { readonly op: "state"; readonly name: string }
  | { readonly op: "constant"; readonly values: Float32Array }
  /** Drawn afresh on each run, as `fillNoise` defines. */
  | { readonly op: "noise"; readonly noise: Noise; readonly stream: number }
  /** Elementwise, with broadcasting. `select` takes a condition and the values for true and for false. */
  | { readonly op: UnaryOp | BinaryOp | "select" }
  /** Over neighbouring axes, which stay with length 1. */
  | { readonly op: "reduce"; readonly reduction: Reduction; readonly axes: readonly number[] }
  /** Over the last axis. */
  | { readonly op: "softmax" }
  /** Over the last two axes. Both operands have the same leading axes. */
  | { readonly op: "matMul"; readonly transposeA: boolean; readonly transposeB: boolean }
  | { readonly op: "reshape" | "broadcast" }
  | { readonly op: "transpose"; readonly order: readonly number[] }
  | { readonly op: "slice"; readonly axis: number; readonly start: number }
  | { readonly op: "concat"; readonly axis: number }
  /** Takes the positions along `axis` of its first operand that its second, a vector, names. */
  | { readonly op: "gather"; readonly axis: number };

export type GraphNode = Operation & {
  /** Unique in its graph, and above those of its operands. */
  readonly id: number;
  readonly shape: Shape;
  readonly operands: readonly GraphNode[];
};

export type NodeOf<Op extends GraphNode["op"]> = GraphNode & { readonly op: Op };

/** One run of a program, as every executor reads it. */
export interface Graph {
  /** Each follows its operands, and each is needed. */
  readonly nodes: readonly GraphNode[];
  readonly outputs: ReadonlyMap<string, GraphNode>;
  /** The state after the run, by name. Every `state` node reads the state before it. */
  readonly updates: ReadonlyMap<string, GraphNode>;
}

/** The graph of just the nodes that these results need. */
export function graphOf(outputs: Graph["outputs"], updates: Graph["updates"]): Graph {
  const needed = new Set([...outputs.values(), ...updates.values()]);
  // A set's iterator also visits what is added on the way.
  for (const node of needed) for (const operand of node.operands) needed.add(operand);
  return { nodes: [...needed].sort((a, b) => a.id - b.id), outputs, updates };
}

/** A reduction's operand, seen as [outer, count, inner] with `count` the axis that is reduced. */
export function extentsOf({ axes, shape, operands }: NodeOf<"reduce">): [outer: number, count: number, inner: number] {
  const outer = sizeOf(shape.slice(0, axes[0]));
  return [outer, sizeOf(operands[0].shape) / sizeOf(shape), sizeOf(shape) / outer];
}
