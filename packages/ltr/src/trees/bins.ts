import { createRandom, itemCount, type Lists } from "@rankfolio/core";
import type { Needs, Workspace } from "./engine/workspace.js";

/** For each feature, the largest value that falls in each bin from bin 1 on. Bin 0 holds the missing values. */
export type BinBounds = readonly Float64Array[];

/** More items than this would move a quantile by a small part of a bin. */
const QUANTILE_SAMPLE_ITEMS = 200_000;
/** Feature values pass through the kernels' memory this many at a time, and a task takes this many of them. */
const SLAB_VALUES = 2 ** 20;
const TASK_VALUES = 2 ** 15;

/** Cuts each feature into at most `maxBins` bins of about equal counts. */
export function findBinBounds(lists: Lists, maxBins: number): BinBounds {
  const { features, featureNames } = lists;
  const items = quantileSample(itemCount(lists));
  const present = new Float64Array(items.length);
  return featureNames.map((_, feature) => {
    let count = 0;
    for (let index = 0; index < items.length; index++) {
      present[count] = features[items[index] * featureNames.length + feature];
      if (!Number.isNaN(present[count])) count++;
    }
    return quantileBounds(present.subarray(0, count).sort(), maxBins);
  });
}

function quantileSample(count: number): Int32Array {
  if (count <= QUANTILE_SAMPLE_ITEMS) return new Int32Array(count).map((_, item) => item);
  // Evenly spaced items could fall on the same few assets in every list.
  return createRandom(0).permutation(count).subarray(0, QUANTILE_SAMPLE_ITEMS).sort();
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

/** The most bins that any feature's values have. */
export function mostBins(bounds: BinBounds): number {
  return bounds.reduce((most, own) => Math.max(most, own.length), 1);
}

export function binningNeeds(count: number, bounds: BinBounds): Needs {
  const width = bounds.length;
  const boundsPerFeature = 2 ** Math.ceil(Math.log2(mostBins(bounds)));
  const table = new Float64Array(width * boundsPerFeature).fill(Infinity);
  for (const [feature, own] of bounds.entries()) table.set(own, feature * boundsPerFeature);
  return {
    itemCount: count,
    width,
    boundsPerFeature,
    bounds: table,
    slab: { bytes: 8 * width * Math.min(count, Math.ceil(SLAB_VALUES / width)) },
    binRows: { bytes: count * width },
    binColumns: { bytes: count * width },
  };
}

/** Reduces each feature value to the byte of its bin. */
export function assignBins(workspace: Workspace, lists: Lists): void {
  const slab = workspace.doubles("slab");
  const width = lists.featureNames.length;
  const partLength = Math.ceil(TASK_VALUES / width);
  for (let start = 0; start < itemCount(lists); start += slab.length / width) {
    const end = Math.min(start + slab.length / width, itemCount(lists));
    slab.set(lists.features.subarray(start * width, end * width));
    workspace.run("assignBins", Math.ceil((end - start) / partLength), start, end, partLength);
  }
}
