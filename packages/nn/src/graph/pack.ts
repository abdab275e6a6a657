import { GraphBuilder } from "./builder.js";
import { type Graph, type GraphNode, graphOf } from "./graph.js";
import { rewrite } from "./rewrite.js";
import { type Shape, sizeOf } from "./shape.js";

/** Named values that are stored end to end, so that a run moves and updates one array instead of many. */
export interface Block {
  readonly name: string;
  readonly size: number;
  readonly members: readonly Member[];
}

interface Member {
  readonly name: string;
  readonly shape: Shape;
  readonly start: number;
}

export function blockOf(name: string, shapes: readonly (readonly [string, Shape])[]): Block {
  let size = 0;
  const members = shapes.map(([member, shape]): Member => {
    const start = size;
    size += sizeOf(shape);
    return { name: member, shape, start };
  });
  return { name, size, members };
}

/** The same graph, with blocks as its state in place of their members. */
export function packState(graph: Graph, blocks: readonly Block[]): Graph {
  const builder = new GraphBuilder();
  const before = new Map<string, GraphNode>();
  for (const { name, size, members } of blocks) {
    const whole = builder.add({ op: "state", name }, [size]);
    for (const member of members) before.set(member.name, builder.slice(whole, 0, member.start, sizeOf(member.shape)));
  }

  const stored = (node: GraphNode): GraphNode | undefined =>
    node.op === "state" ? builder.reshape(before.get(node.name) as GraphNode, node.shape) : undefined;
  const copy = rewrite(graph, stored, builder);

  const updates = new Map<string, GraphNode>();
  for (const { name, members } of blocks) {
    if (!members.some((member) => graph.updates.has(member.name))) continue;
    const parts = members.map((member) => {
      const update = copy.updates.get(member.name);
      return update ? builder.reshape(update, [sizeOf(member.shape)]) : (before.get(member.name) as GraphNode);
    });
    updates.set(name, builder.concat(parts, 0));
  }
  return graphOf(copy.outputs, updates);
}
