import { GraphBuilder } from "./builder.js";
import { type Graph, type GraphNode, graphOf } from "./graph.js";

/** Gives what should stand for a node, or nothing to keep it. The node's operands are already those of the new graph. */
export type Rule = (node: GraphNode, builder: GraphBuilder) => GraphNode | undefined;

/** A copy of the graph, made node by node through a rule and simplified on the way. */
export function rewrite(graph: Graph, rule: Rule, builder: GraphBuilder = new GraphBuilder()): Graph {
  const copies = new Map<GraphNode, GraphNode>();
  const copyOf = (node: GraphNode): GraphNode => copies.get(node) as GraphNode;
  for (const node of graph.nodes) {
    const operands = node.operands.map(copyOf);
    copies.set(node, rule({ ...node, operands }, builder) ?? builder.add(node, node.shape, operands));
  }
  const copied = (results: Graph["outputs"]): Graph["outputs"] =>
    new Map([...results].map(([name, node]) => [name, copyOf(node)]));
  return graphOf(copied(graph.outputs), copied(graph.updates));
}
