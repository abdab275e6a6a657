import { intAt, setInt } from "./arrays";
import { binColumns, itemCount, items, randomState } from "./fit";
import { loadRandom, randomWord } from "./random";

/** As long as `items`. */
declare const spareItems: usize;
/** For each part of a node, how many of its items go left. */
declare const leftCounts: usize;

/** Keeps each item with the given chance, and counts those kept. */
export function sampleItems(fraction: f64): i32 {
  const limit = u64(ceil(fraction * 4294967296));
  const kept = items;
  let count = 0;
  loadRandom(randomState);
  for (let item = 0; item < itemCount; item++) {
    setInt(kept, count, item);
    count += fraction === 1 ? 1 : i32(u64(randomWord()) < limit);
  }
  return count;
}

/** Within one part of a node, moves the items that go left to the front and the others to `spareItems`. */
export function partition(
  task: i32,
  _thread: i32,
  start: i32,
  end: i32,
  partLength: i32,
  feature: i32,
  firstLeftBin: u32,
  lastLeftBin: u32,
): void {
  const column = binColumns + usize(feature) * usize(itemCount);
  const from = start + task * partLength;
  const to = min(from + partLength, end);
  const lefts = items;
  const rights = spareItems;
  let leftCount = 0;
  for (let index = from; index < to; index++) {
    const item = intAt(lefts, index);
    // Writing to both sides and advancing one avoids a branch that the processor cannot predict.
    setInt(lefts, from + leftCount, item);
    setInt(rights, index - leftCount, item);
    leftCount += i32(u32(load<u8>(column + item)) - firstLeftBin <= lastLeftBin - firstLeftBin);
  }
  setInt(leftCounts, task, leftCount);
}

/** Ends a partition: all the left items, then all the right ones, each side in order. Returns where they meet. */
export function joinParts(start: i32, end: i32, partLength: i32): i32 {
  let next = start;
  for (let part = 0, from = start; from < end; part++, from += partLength) {
    next = move(next, items, from, intAt(leftCounts, part));
  }
  const middle = next;
  for (let part = 0, from = start; from < end; part++, from += partLength) {
    next = move(next, spareItems, from, min(partLength, end - from) - intAt(leftCounts, part));
  }
  return middle;
}

function move(to: i32, source: usize, from: i32, count: i32): i32 {
  memory.copy(items + 4 * usize(to), source + 4 * usize(from), 4 * usize(count));
  return to + count;
}
