import { createRandom, itemCount, type Lists } from "@rankfolio/core";

/** Features reduced to one byte each. Bin 0 holds the missing values. */
export interface BinnedFeatures {
  readonly itemCount: number;
  /** Features × items, so that each feature's bins lie together. */
  readonly bins: Uint8Array;
  /** For each feature, the largest value that falls in each bin from bin 1 on. */
  readonly upperBounds: readonly Float64Array[];
}

export const MISSING_BIN = 0;

/** More items than this would move a quantile by a small part of a bin. */
const QUANTILE_SAMPLE_ITEMS = 200_000;

/** Cuts each feature into at most `maxBins` bins of about equal counts. */
export function binFeatures(model: string, lists: Lists, maxBins: number): BinnedFeatures {
  const count = itemCount(lists);
  const bins = new Uint8Array(count * lists.featureNames.length);
  const column = new Float64Array(count);
  const upperBounds = lists.featureNames.map((_, feature) => {
    readColumn(model, lists, feature, column);
    const bounds = quantileBounds(sortedSample(column), maxBins);
    assignBins(column, bounds, bins.subarray(feature * count, (feature + 1) * count));
    return bounds;
  });
  return { itemCount: count, bins, upperBounds };
}

function readColumn(model: string, lists: Lists, feature: number, column: Float64Array): void {
  const { features, featureNames, offsets, rows, columns } = lists;
  for (let item = 0; item < column.length; item++) column[item] = features[item * featureNames.length + feature];
  const item = Math.max(column.indexOf(Infinity), column.indexOf(-Infinity));
  if (item < 0) return;
  const row = rows[offsets.findIndex((offset) => offset > item) - 1];
  throw new RangeError(
    `${model}: the feature ${featureNames[feature]} is ${column[item]} in row ${row}, column ${columns[item]}. ` +
      "Give a finite number, or NaN for a missing value.",
  );
}

function sortedSample(column: Float64Array): Float64Array {
  const present = new Float64Array(column.length);
  let count = 0;
  for (let item = 0; item < column.length; item++) if (!Number.isNaN(column[item])) present[count++] = column[item];
  if (count <= QUANTILE_SAMPLE_ITEMS) return present.subarray(0, count).sort();
  // Evenly spaced items could fall on the same few assets in every list.
  const random = createRandom(0);
  return new Float64Array(QUANTILE_SAMPLE_ITEMS).map(() => present[random.integer(count)]).sort();
}

function quantileBounds(sorted: Float64Array, maxBins: number): Float64Array {
  const runEnds: number[] = [];
  for (let end = 1; end <= sorted.length; end++) if (sorted[end] !== sorted[end - 1]) runEnds.push(end);
  const bounds: number[] = [];
  let binStart = 0;
  for (let run = 0; run < runEnds.length - 1 && bounds.length < maxBins - 1; run++) {
    const binsLeft = maxBins - bounds.length;
    const end = runEnds[run];
    // Closing at the run end nearest to a fair share keeps a common value, such as 0, in a bin of its own.
    const isFull = (end + runEnds[run + 1]) / 2 - binStart >= (sorted.length - binStart) / binsLeft;
    if (!isFull && runEnds.length - run > binsLeft) continue;
    const middle = sorted[end - 1] / 2 + sorted[end] / 2;
    bounds.push(middle < sorted[end] ? middle : sorted[end - 1]);
    binStart = end;
  }
  // Unlike Infinity, this survives JSON.
  bounds.push(Number.MAX_VALUE);
  return Float64Array.from(bounds);
}

function assignBins(column: Float64Array, bounds: Float64Array, bins: Uint8Array): void {
  for (let item = 0; item < column.length; item++) {
    const value = column[item];
    let below = 0;
    for (let span = bounds.length; span > 1; span -= span >> 1) {
      below += (span >> 1) * +(value > bounds[below + (span >> 1) - 1]);
    }
    bins[item] = Number.isNaN(value) ? MISSING_BIN : below + 1;
  }
}
