import { extentsOf, type Graph, type GraphNode } from "../graph/graph.js";
import { DATA_TYPES, OnnxModel } from "./model.js";

/** The nodes whose values are fed to an ONNX model. */
export type FedNode = GraphNode & { readonly op: "input" | "state" | "noise" };

export function isFed(node: GraphNode): node is FedNode {
  return node.op === "input" || node.op === "state" || node.op === "noise";
}

/** Inputs and outputs keep their own names; these keep the rest apart from them. */
export function feedName(node: FedNode): string {
  return node.op === "noise" ? `#noise${node.stream}` : node.op === "state" ? `#state:${node.name}` : node.name;
}

export function updateName(state: string): string {
  return `#update:${state}`;
}

const COMPARISONS = { greater: "Greater", greaterEqual: "GreaterOrEqual", equal: "Equal" } as const;

/** Writes a graph as an ONNX model. State comes in as inputs, and its updates go out as outputs. */
export function toOnnx({ nodes, outputs, updates }: Graph): Uint8Array {
  const model = new OnnxModel();
  const names = new Map<GraphNode, string>();
  const nameOf = (node: GraphNode): string => names.get(node) as string;
  for (const node of nodes) names.set(node, lower(model, node, node.operands.map(nameOf)));
  for (const [name, node] of outputs) model.output(name, node.shape, nameOf(node));
  for (const [name, node] of updates) model.output(updateName(name), node.shape, nameOf(node));
  return model.encode();
}

function lower(model: OnnxModel, node: GraphNode, operands: readonly string[]): string {
  const cast = (value: string, type: keyof typeof DATA_TYPES): string =>
    model.node("Cast", [value], { to: DATA_TYPES[type] });
  const [x] = operands;
  if (isFed(node)) return model.input(feedName(node), node.shape);
  switch (node.op) {
    case "constant":
      return model.floats(node.values, node.shape);
    case "greater":
    case "greaterEqual":
    case "equal":
      return cast(model.node(COMPARISONS[node.op], operands), "float");
    case "sign": {
      // The WebGPU provider has no Sign.
      const zero = model.floats(Float32Array.of(0), []);
      const [above, below] = ["Greater", "Less"].map((test) => cast(model.node(test, [x, zero]), "float"));
      return model.node("Sub", [above, below]);
    }
    case "select":
      return model.node("Where", operands.with(0, cast(x, "bool")));
    case "reduce":
      return lowerReduction(model, node, x);
    case "matMul":
      return lowerProduct(model, node, operands);
    case "reshape":
      return model.node("Reshape", [x, model.integers(node.shape)]);
    case "broadcast":
      return model.node("Expand", [x, model.integers(node.shape)]);
    case "transpose":
      return model.node("Transpose", operands, { perm: node.order });
    case "slice": {
      const bounds = [node.start, node.start + node.shape[node.axis], node.axis];
      return model.node("Slice", [x, ...bounds.map((bound) => model.integers([bound]))]);
    }
    case "concat":
      return model.node("Concat", operands, { axis: node.axis });
    case "gather":
      return model.node("Gather", [x, cast(operands[1], "int64")], { axis: node.axis });
    default:
      return model.node(node.op[0].toUpperCase() + node.op.slice(1), operands);
  }
}

function lowerReduction(model: OnnxModel, node: GraphNode & { op: "reduce" }, x: string): string {
  const { reduction, axes, shape } = node;
  if (reduction === "max" || reduction === "min") {
    return model.node(reduction === "max" ? "ReduceMax" : "ReduceMin", [x], { axes });
  }
  // ONNX Runtime's matrix products are several times as fast as its sums.
  const [outer, count, inner] = extentsOf(node);
  const weights = new Float32Array(count).fill(reduction === "mean" ? 1 / count : 1);
  const reshape = (value: string, to: readonly number[]): string => model.node("Reshape", [value, model.integers(to)]);
  const product =
    inner === 1
      ? model.node("Gemm", [model.floats(weights, [1, count]), reshape(x, [outer, count])], { transB: 1 })
      : model.node("MatMul", [model.floats(weights, [1, count]), reshape(x, [outer, count, inner])]);
  return reshape(product, shape);
}

function lowerProduct(model: OnnxModel, node: GraphNode & { op: "matMul" }, operands: readonly string[]): string {
  const { transposeA, transposeB, shape } = node;
  if (shape.length === 2)
    return model.node("Gemm", operands, { transA: Number(transposeA), transB: Number(transposeB) });
  // ONNX Runtime folds these transposes into the product.
  const perm = [...shape.keys()].with(-2, shape.length - 1).with(-1, shape.length - 2);
  const oriented = [transposeA, transposeB].map((transposed, side) =>
    transposed ? model.node("Transpose", [operands[side]], { perm }) : operands[side],
  );
  return model.node("MatMul", oriented);
}
