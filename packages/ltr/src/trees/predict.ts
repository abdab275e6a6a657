import type { Lists } from "@rankfolio/core";
import { isSplit, type Split, type TreeNode } from "./tree.js";

/** LightGBM takes anything this small for zero. */
const ZERO_SIZE = Math.fround(1e-35);
/** Few enough items that their features stay in the cache from tree to tree. */
const BLOCK_ITEMS = 2048;

/** Adds each tree's value for each item to `scores`. */
export function addTreeScores(trees: readonly TreeNode[], lists: Lists, scores: Float64Array): void {
  const [block, items, spare] = [0, 1, 2].map(() => new Int32Array(BLOCK_ITEMS));

  // A whole block goes down at once, so that no item's step has to wait for the one before it.
  function descend(node: TreeNode, from: Int32Array, to: Int32Array, start: number, end: number): void {
    if (!isSplit(node)) {
      addLeaf(node.value, from, start, end, scores);
      return;
    }
    const middle = partition(node, lists, from, to, start, end);
    if (middle > start) descend(node.left, to, from, start, middle);
    if (middle < end) descend(node.right, to, from, middle, end);
  }

  for (let first = 0; first < scores.length; first += BLOCK_ITEMS) {
    const count = Math.min(BLOCK_ITEMS, scores.length - first);
    for (let place = 0; place < count; place++) block[place] = first + place;
    for (const tree of trees) {
      items.set(block);
      descend(tree, items, spare, 0, count);
    }
  }
}

function addLeaf(value: number, items: Int32Array, start: number, end: number, scores: Float64Array): void {
  for (let place = start; place < end; place++) scores[items[place]] += value;
}

/** Copies a range of items, those that go left first, and returns where the others start. */
function partition(split: Split, lists: Lists, from: Int32Array, to: Int32Array, start: number, end: number): number {
  const { feature, threshold } = split;
  const values = lists.features;
  const width = lists.featureNames.length;
  // A value is missing unless its size is above this, which NaN's never is.
  const missingSize = split.zeroIsMissing ? ZERO_SIZE : -1;
  const missingGoesRight = split.missingGoesLeft ? 0 : 1;
  let left = start;
  for (let place = start, right = end - 1; place < end; place++) {
    const item = from[place];
    const value = values[item * width + feature];
    // Writing to both ends avoids a branch that the processor cannot predict.
    const goesRight = Math.abs(value) > missingSize ? +(value > threshold) : missingGoesRight;
    to[left] = item;
    to[right] = item;
    left += 1 - goesRight;
    right -= goesRight;
  }
  return left;
}
