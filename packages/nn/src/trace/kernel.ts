import type { GraphBuilder } from "../graph/builder.js";
import type { GraphNode } from "../graph/graph.js";

/**
 * Records one TensorFlow.js kernel. Inputs come by the kernel's own names for them, or by position for a kernel that
 * takes a list. Each kernel states the type of its own attributes.
 */
export type Kernel = (
  builder: GraphBuilder,
  inputs: Readonly<Record<string, GraphNode>>,
  attributes: never,
) => GraphNode | GraphNode[];
