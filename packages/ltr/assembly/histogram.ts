import { addBoth, intAt } from "./arrays";
import { binRows, derivatives, featureBytes, features, items, width } from "./fit";

/** A histogram for each part of a node but the first. */
declare const partHistograms: usize;
/** For each thread, room for `batchItems` records of `recordBytes`: an item's derivatives, then its bins. */
declare const batches: usize;
declare const batchItems: i32;
declare const recordBytes: usize;

/** Sums the derivatives of one part of a node by bin. The first part's sums go to `histogram` itself. */
export function fillHistogram(
  task: i32,
  thread: i32,
  start: i32,
  end: i32,
  partLength: i32,
  histogram: usize,
  featureCount: i32,
): void {
  const sums = task === 0 ? histogram : partHistogram(task);
  const batch = batches + usize(thread * batchItems) * recordBytes;
  const to = min(start + (task + 1) * partLength, end);
  memory.fill(sums, 0, featureCount * featureBytes);
  for (let from = start + task * partLength; from < to; from += batchItems) {
    const batchEnd = gather(from, min(from + batchItems, to), batch);
    let index = 0;
    // The sums of a few features at a time stay in the first-level cache.
    for (; index + 4 <= featureCount; index += 4) sumFour(batch, batchEnd, sums, index);
    for (; index < featureCount; index++) sumOne(batch, batchEnd, sums, index);
  }
}

/** Copies scattered items side by side. In so short a loop, many reads from memory are under way at once. */
function gather(from: i32, to: i32, batch: usize): usize {
  const step = recordBytes;
  let record = batch;
  for (let index = from; index < to; index++, record += step) {
    const item = usize(intAt(items, index));
    const row = binRows + item * width;
    v128.store(record, v128.load(derivatives + 16 * item));
    for (let byte: usize = 16; byte < step; byte += 16) v128.store(record + byte, v128.load(row + byte - 16));
  }
  return record;
}

function sumFour(batch: usize, batchEnd: usize, histogram: usize, index: i32): void {
  const first = intAt(features, index);
  const second = intAt(features, index + 1);
  const third = intAt(features, index + 2);
  const fourth = intAt(features, index + 3);
  const firstSums = histogram + index * featureBytes;
  const secondSums = firstSums + featureBytes;
  const thirdSums = secondSums + featureBytes;
  const fourthSums = thirdSums + featureBytes;
  for (let record = batch, step = recordBytes; record < batchEnd; record += step) {
    const values = v128.load(record);
    addBoth(firstSums + binOffset(record, first), values);
    addBoth(secondSums + binOffset(record, second), values);
    addBoth(thirdSums + binOffset(record, third), values);
    addBoth(fourthSums + binOffset(record, fourth), values);
  }
}

function sumOne(batch: usize, batchEnd: usize, histogram: usize, index: i32): void {
  const feature = intAt(features, index);
  const sums = histogram + index * featureBytes;
  for (let record = batch, step = recordBytes; record < batchEnd; record += step) {
    addBoth(sums + binOffset(record, feature), v128.load(record));
  }
}

function binOffset(record: usize, feature: i32): usize {
  return usize(load<u8>(record + feature, 16)) << 4;
}

function partHistogram(part: i32): usize {
  return partHistograms + usize((part - 1) * width) * featureBytes;
}

/** Adds the other parts' sums to the first's, in a fixed order. */
export function addHistograms(histogram: usize, parts: i32, featureCount: i32): void {
  const bytes = featureCount * featureBytes;
  for (let part = 1; part < parts; part++) {
    const sums = partHistogram(part);
    for (let byte = 0; byte < bytes; byte += 16) addBoth(histogram + byte, v128.load(sums + byte));
  }
}

/** Turns a parent's histogram into that of the child's sibling. */
export function subtractHistogram(parent: usize, child: usize, featureCount: i32): void {
  const bytes = featureCount * featureBytes;
  for (let byte = 0; byte < bytes; byte += 16) addBoth(parent + byte, f64x2.neg(v128.load(child + byte)));
}
