import type { GraphBuilder } from "../graph/builder.js";
import { extentsOf, type Graph, type GraphNode, type NodeOf } from "../graph/graph.js";
import { rewrite } from "../graph/rewrite.js";

/** A reduction with fewer results than this leaves most of a card idle. */
const BUSY_RESULTS = 4096;
const SHORTEST_PART = 128;
const MOST_PARTS = 1024;
/** Each part of a concatenation is an argument of its kernel, and a kernel takes only so many. */
const WIDEST_CONCAT = 64;

/** The same computation, in operations that each suit one kernel. */
export function decompose(graph: Graph): Graph {
  return rewrite(graph, (node, builder) => {
    if (node.op === "softmax") return softmax(node.operands[0], builder);
    if (node.op === "reduce") return inTwoStages(node, builder);
    return node.op === "concat" ? nested(node.operands, node.axis, builder) : undefined;
  });
}

function softmax(logits: GraphNode, builder: GraphBuilder): GraphNode {
  const last = [logits.shape.length - 1];
  const powers = builder.unary("exp", builder.binary("sub", logits, builder.reduce("max", logits, last)));
  return builder.binary("div", powers, builder.reduce("sum", powers, last));
}

/** Spreads a long reduction over the card without atomic additions, whose order would vary from run to run. */
function inTwoStages(node: NodeOf<"reduce">, builder: GraphBuilder): GraphNode | undefined {
  const [outer, count, inner] = extentsOf(node);
  let parts = Math.min(MOST_PARTS, Math.floor(count / SHORTEST_PART));
  while (parts > 1 && count % parts !== 0) parts--;
  if (parts < 4 || outer * inner >= BUSY_RESULTS) return undefined;
  const split = builder.reshape(node.operands[0], [outer, parts, count / parts, inner]);
  return builder.reshape(builder.reduce(node.reduction, builder.reduce(node.reduction, split, [2]), [1]), node.shape);
}

function nested(parts: readonly GraphNode[], axis: number, builder: GraphBuilder): GraphNode {
  if (parts.length <= WIDEST_CONCAT) return builder.concat(parts, axis);
  const halves = [parts.slice(0, parts.length >> 1), parts.slice(parts.length >> 1)];
  return builder.concat(
    halves.map((half) => nested(half, axis, builder)),
    axis,
  );
}
