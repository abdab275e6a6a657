import { itemCount, type Lists } from "@rankfolio/core";

export interface Leaf {
  /** What the tree adds to an item's score, learning rate included. */
  readonly value: number;
}

export interface Split {
  /** An index into the model's feature names. */
  readonly feature: number;
  /** Values up to and including this go left. */
  readonly threshold: number;
  readonly missingGoesLeft: boolean;
  /** Twice the fall in training loss that the split promised, to second order. */
  readonly gain: number;
  readonly left: TreeNode;
  readonly right: TreeNode;
}

export type TreeNode = Leaf | Split;

export function isSplit(node: TreeNode): node is Split {
  return "feature" in node;
}

/** A tree as arrays indexed by node, root first. A leaf is its own child, so every walk takes `depth` steps. */
interface FlatTree {
  readonly depth: number;
  readonly features: Int32Array;
  /** A split's threshold, or a leaf's value. */
  readonly numbers: Float64Array;
  /** Three for each node: left, right, and the child for a missing value. */
  readonly children: Int32Array;
}

function flatten(root: TreeNode): FlatTree {
  const features: number[] = [];
  const numbers: number[] = [];
  const children: number[] = [];
  let depth = 0;
  function add(node: TreeNode, level: number): number {
    const index = features.length;
    depth = Math.max(depth, level);
    features.push(isSplit(node) ? node.feature : 0);
    numbers.push(isSplit(node) ? node.threshold : node.value);
    children.push(index, index, index);
    if (isSplit(node)) {
      children[3 * index] = add(node.left, level + 1);
      children[3 * index + 1] = add(node.right, level + 1);
      children[3 * index + 2] = children[3 * index + (node.missingGoesLeft ? 0 : 1)];
    }
    return index;
  }
  add(root, 0);
  return {
    depth,
    features: Int32Array.from(features),
    numbers: Float64Array.from(numbers),
    children: Int32Array.from(children),
  };
}

/** Adds the tree's value for each item to `scores`. */
export function addTreeScores(tree: TreeNode, lists: Lists, scores: Float64Array): void {
  const { depth, features, numbers, children } = flatten(tree);
  const values = lists.features;
  const width = lists.featureNames.length;
  const count = itemCount(lists);
  for (let item = 0; item < count; item++) {
    let node = 0;
    for (let level = 0; level < depth; level++) {
      const value = values[item * width + features[node]];
      // Arithmetic on the comparison avoids a branch that the processor cannot predict.
      node = children[3 * node + (Number.isNaN(value) ? 2 : +(value > numbers[node]))];
    }
    scores[item] += numbers[node];
  }
}
