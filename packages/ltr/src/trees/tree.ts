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
  /** Zero counts as missing, as well as NaN. Only models read from LightGBM have such splits. */
  readonly zeroIsMissing?: boolean;
  /** Twice the fall in training loss that the split promised, to second order. */
  readonly gain: number;
  readonly left: TreeNode;
  readonly right: TreeNode;
}

export type TreeNode = Leaf | Split;

export function isSplit(node: TreeNode): node is Split {
  return "feature" in node;
}

/** A tree's nodes, each before its children and the left side before the right. */
export function listNodes(node: TreeNode, nodes: TreeNode[] = []): TreeNode[] {
  nodes.push(node);
  return isSplit(node) ? listNodes(node.right, listNodes(node.left, nodes)) : nodes;
}

/** A tree as arrays indexed by node, root first. */
interface FlatTree {
  /** -1 for a leaf. */
  readonly features: Int32Array;
  /** A split's threshold, or a leaf's value. */
  readonly numbers: Float64Array;
  /** A value is missing unless its size is above this, which NaN's never is. */
  readonly missingSizes: Float64Array;
  /** Three for each node: left, right, and the child for a missing value. */
  readonly children: Int32Array;
}

/** LightGBM takes anything this small for zero. */
const ZERO_SIZE = Math.fround(1e-35);

function flatten(root: TreeNode): FlatTree {
  const features: number[] = [];
  const numbers: number[] = [];
  const missingSizes: number[] = [];
  const children: number[] = [];
  function add(node: TreeNode): number {
    const index = features.length;
    features.push(isSplit(node) ? node.feature : -1);
    numbers.push(isSplit(node) ? node.threshold : node.value);
    missingSizes.push(isSplit(node) && node.zeroIsMissing ? ZERO_SIZE : -1);
    children.push(index, index, index);
    if (isSplit(node)) {
      children[3 * index] = add(node.left);
      children[3 * index + 1] = add(node.right);
      children[3 * index + 2] = children[3 * index + (node.missingGoesLeft ? 0 : 1)];
    }
    return index;
  }
  add(root);
  return {
    features: Int32Array.from(features),
    numbers: Float64Array.from(numbers),
    missingSizes: Float64Array.from(missingSizes),
    children: Int32Array.from(children),
  };
}

/** Adds the tree's value for each item to `scores`. */
export function addTreeScores(tree: TreeNode, lists: Lists, scores: Float64Array): void {
  const { features, numbers, missingSizes, children } = flatten(tree);
  const values = lists.features;
  const width = lists.featureNames.length;
  const count = itemCount(lists);
  for (let item = 0; item < count; item++) {
    let node = 0;
    for (let feature = features[0]; feature >= 0; feature = features[node]) {
      const value = values[item * width + feature];
      // Arithmetic on the comparison avoids a branch that the processor cannot predict.
      node = children[3 * node + (Math.abs(value) > missingSizes[node] ? +(value > numbers[node]) : 2)];
    }
    scores[item] += numbers[node];
  }
}

/** A copy of the tree with each leaf's value changed. */
export function mapLeaves(node: TreeNode, change: (value: number) => number): TreeNode {
  if (!isSplit(node)) return Object.freeze({ value: change(node.value) });
  return Object.freeze({ ...node, left: mapLeaves(node.left, change), right: mapLeaves(node.right, change) });
}
