import { doubleAt, intAt, setDouble, setInt } from "./arrays";
import { binRows, itemCount, items, scores, width } from "./fit";

/**
 * Four words for each node, root first: feature, first left bin, count of left bins, right child. The left child
 * comes just before the right one. A leaf has no left bins and is its own right child.
 */
declare const nodes: usize;
/** A double for each node. */
declare const leafValues: usize;
/** One word, set once a score is not finite. */
declare const diverged: usize;

const BATCH_ITEMS = 256;

/** Adds the tree in `nodes` to the scores of one part of the items. It overwrites `items`. */
export function addTree(task: i32, _thread: i32, partLength: i32, depth: i32): void {
  const end = min((task + 1) * partLength, itemCount);
  for (let from = task * partLength; from < end; from += BATCH_ITEMS) {
    const to = min(from + BATCH_ITEMS, end);
    for (let item = from; item < to; item++) setInt(items, item, 0);
    // Level by level, no step waits for the one before it.
    for (let level = 0; level < depth; level++) descend(from, to);
    for (let item = from; item < to; item++) {
      const score = doubleAt(scores, item) + doubleAt(leafValues, intAt(items, item));
      setDouble(scores, item, score);
      if (!F64.isFinite(score)) store<i32>(diverged, 1);
    }
  }
}

function descend(from: i32, to: i32): void {
  const tree = nodes;
  const step = usize(width);
  const end = items + 4 * usize(to);
  for (let place = items + 4 * usize(from), row = binRows + from * step; place < end; place += 4, row += step) {
    const node = tree + 16 * load<u32>(place);
    const bin = u32(load<u8>(row + load<u32>(node)));
    store<u32>(place, load<u32>(node, 12) - u32(bin - load<u32>(node, 4) < load<u32>(node, 8)));
  }
}
