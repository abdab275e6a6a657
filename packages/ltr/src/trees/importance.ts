import { isSplit, type TreeNode } from "./tree.js";

/** How much a model's trees use one feature. */
export interface FeatureImportance {
  /** The summed gain of the splits on it. */
  readonly gain: number;
  readonly splits: number;
}

export function featureImportance(
  featureNames: readonly string[],
  trees: readonly TreeNode[],
): Readonly<Record<string, FeatureImportance>> {
  const totals = featureNames.map(() => ({ gain: 0, splits: 0 }));
  function visit(node: TreeNode): void {
    if (!isSplit(node)) return;
    totals[node.feature].gain += node.gain;
    totals[node.feature].splits++;
    visit(node.left);
    visit(node.right);
  }
  trees.forEach(visit);
  return Object.freeze(Object.fromEntries(featureNames.map((name, index) => [name, Object.freeze(totals[index])])));
}
