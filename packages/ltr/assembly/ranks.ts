import { doubleAt, intAt, setDouble, setInt } from "./arrays";

/** Stretches up to this long are sorted by counting, which needs no branch. */
const RUN = 32;

/**
 * Writes the rank from 0 of each of `count` doubles, highest first and ties in order.
 * `room` holds 32 bytes for each of them.
 */
export function rankFalling(values: usize, count: i32, ranks: usize, room: usize): void {
  // An entry is a value and its index, in 16 bytes.
  let sorted = room;
  let spare = room + 16 * usize(count);
  for (let from = 0; from < count; from += RUN) sortRun(values, from, min(from + RUN, count), sorted);
  for (let length = RUN; length < count; length *= 2) {
    for (let from = 0; from < count; from += 2 * length) {
      const middle = sorted + 16 * min(from + length, count);
      merge(sorted + 16 * from, middle, sorted + 16 * min(from + 2 * length, count), spare + 16 * from);
    }
    const merged = spare;
    spare = sorted;
    sorted = merged;
  }
  for (let rank = 0; rank < count; rank++) setInt(ranks, intAt(sorted, 4 * rank + 2), rank);
}

function sortRun(values: usize, from: i32, to: i32, entries: usize): void {
  for (let index = from; index < to; index++) {
    const value = doubleAt(values, index);
    const twice = f64x2.splat(value);
    let ahead = i64x2.splat(0);
    let other = from;
    // A true comparison is -1 in its lane.
    for (; other + 1 <= index; other += 2) ahead = i64x2.sub(ahead, f64x2.ge(v128.load(values + 8 * other), twice));
    // With an odd count before it, the value has just counted itself.
    let rank = from - (other - index);
    for (; other + 2 <= to; other += 2) ahead = i64x2.sub(ahead, f64x2.gt(v128.load(values + 8 * other), twice));
    if (other < to) rank += i32(doubleAt(values, other) > value);
    rank += i32(i64x2.extract_lane(ahead, 0) + i64x2.extract_lane(ahead, 1));
    setDouble(entries, 2 * rank, value);
    setInt(entries, 4 * rank + 2, index);
  }
}

function merge(start: usize, middle: usize, end: usize, target: usize): void {
  let left = start;
  let right = middle;
  let next = target;
  for (; left < middle && right < end; next += 16) {
    const takeRight = usize(load<f64>(right) > load<f64>(left));
    v128.store(next, v128.load(left + ((right - left) & (0 - takeRight))));
    right += takeRight << 4;
    left += 16 - (takeRight << 4);
  }
  for (; left < middle; left += 16, next += 16) v128.store(next, v128.load(left));
  for (; right < end; right += 16, next += 16) v128.store(next, v128.load(right));
}
