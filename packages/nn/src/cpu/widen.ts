import type { GraphBuilder } from "../graph/builder.js";
import type { Graph, GraphNode } from "../graph/graph.js";
import { rewrite } from "../graph/rewrite.js";
import { sameShape, sizeOf } from "../graph/shape.js";

const ARITHMETIC: ReadonlySet<string> = new Set(["add", "sub", "mul", "div"]);
const MOST_COLUMNS = 32;
const LEAST_ROWS = 256;
const ROWS_JOINED = [16, 8, 4];

/**
 * ONNX Runtime broadcasts one row at a time, and on short rows each start costs more than the arithmetic. This gives
 * it long rows to work on, which changes no result.
 */
export function widenBroadcasts(graph: Graph): Graph {
  return rewrite(graph, (node, builder) => {
    if (!ARITHMETIC.has(node.op) || node.shape.length !== 2) return undefined;
    const [rows, columns] = node.shape;
    const side = node.operands.findIndex(({ shape }) => !sameShape(shape, node.shape));
    if (side < 0 || rows < LEAST_ROWS || columns === 1 || columns > MOST_COLUMNS) return undefined;
    const [small, whole] = [node.operands[side], node.operands[1 - side]];
    // A product adds its bias as it goes.
    if (!sameShape(whole.shape, node.shape) || (node.op === "add" && whole.op === "matMul")) return undefined;
    if (sizeOf(small.shape) === columns) return withRowsJoined(node, side, builder);
    if (!sameShape(small.shape, [rows, 1])) return undefined;
    const repeated = builder.matMul(small, builder.fill(1, [1, columns]), false, false);
    return builder.add(node, node.shape, node.operands.with(side, repeated));
  });
}

function withRowsJoined(node: GraphNode, side: number, builder: GraphBuilder): GraphNode | undefined {
  const [rows, columns] = node.shape;
  const joined = ROWS_JOINED.find((count) => rows % count === 0);
  if (!joined) return undefined;
  const shape = [rows / joined, joined * columns];
  const operands = node.operands.map((operand, index) =>
    index === side
      ? builder.reshape(builder.broadcast(operand, [joined, columns]), [joined * columns])
      : builder.reshape(operand, shape),
  );
  return builder.reshape(builder.add(node, shape, operands), node.shape);
}
