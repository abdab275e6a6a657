import type { BinBounds } from "./bins.js";
import { cutIntoParts } from "./engine/parts.js";
import type { Needs, Workspace } from "./engine/workspace.js";
import { isSplit, type TreeNode } from "./tree.js";

export function scoringNeeds(count: number, maxDepth: number): Needs {
  const mostNodes = 2 * Math.min(2 ** maxDepth, count);
  return {
    scores: { bytes: 8 * count },
    nodes: { bytes: 16 * mostNodes },
    leafValues: { bytes: 8 * mostNodes },
    diverged: { bytes: 4 },
  };
}

/** Adds a tree that was grown on `bounds` to the training items' scores, and tells whether they stayed finite. */
export function addToScores(workspace: Workspace, bounds: BinBounds, tree: TreeNode): boolean {
  const nodes = workspace.integers("nodes");
  const leafValues = workspace.doubles("leafValues");
  let nodeCount = 1;

  /** Writes a node in the layout of assembly/scores.ts, and returns the depth below it. */
  function write(node: TreeNode, index: number): number {
    if (!isSplit(node)) {
      nodes.set([0, 0, 0, index], 4 * index);
      leafValues[index] = node.value;
      return 0;
    }
    const left = nodeCount;
    nodeCount += 2;
    const firstLeftBin = node.missingGoesLeft ? 0 : 1;
    const firstRightBin = bounds[node.feature].indexOf(node.threshold) + 2;
    nodes.set([node.feature, firstLeftBin, firstRightBin - firstLeftBin, left + 1], 4 * index);
    return 1 + Math.max(write(node.left, left), write(node.right, left + 1));
  }

  const { parts, partLength } = cutIntoParts(workspace.doubles("scores").length);
  workspace.run("addTree", parts, partLength, write(tree, 0));
  return !workspace.integers("diverged")[0];
}
