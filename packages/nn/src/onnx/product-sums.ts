import type { Graph, GraphNode, NodeOf } from "../graph/graph.js";
import { sameShape, sizeOf } from "../graph/shape.js";

export interface ProductSum {
  readonly product: NodeOf<"matMul">;
  readonly addend: GraphNode;
}

/** The additions that a matrix product can do as it goes, which spares a pass over its result: biases, and sums of gradients. */
export function productSums({ nodes, outputs, updates }: Graph): Map<GraphNode, ProductSum> {
  const uses = new Map<GraphNode, number>();
  for (const node of [...nodes.flatMap(({ operands }) => operands), ...outputs.values(), ...updates.values()]) {
    uses.set(node, (uses.get(node) ?? 0) + 1);
  }
  const sums = new Map<GraphNode, ProductSum>();
  for (const node of nodes.filter(({ op }) => op === "add")) {
    for (const [term, addend] of [node.operands, node.operands.toReversed()]) {
      const product = term.op === "reshape" ? term.operands[0] : term;
      if (product.op !== "matMul" || product.shape.length !== 2 || uses.get(term) !== 1 || uses.get(product) !== 1)
        continue;
      const isWhole = [term, addend].every(({ shape }) => sizeOf(shape) === sizeOf(node.shape));
      if (isWhole || (term === product && sameShape(node.shape, product.shape))) sums.set(node, { product, addend });
    }
  }
  return sums;
}
