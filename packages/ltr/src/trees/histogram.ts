import type { BinnedFeatures } from "./bins.js";

/** For each feature, the summed gradient and hessian of a node's items in each bin, interleaved. */
export type Histogram = readonly Float64Array[];

export function createHistogram(binned: BinnedFeatures): Histogram {
  return binned.upperBounds.map((bounds) => new Float64Array(2 * (bounds.length + 1)));
}

/** Sums `derivatives` (a gradient and a hessian for each item) over `items`, for the given features only. */
export function fillHistogram(
  histogram: Histogram,
  binned: BinnedFeatures,
  features: Int32Array,
  items: Int32Array,
  derivatives: Float64Array,
): void {
  for (const feature of features) {
    histogram[feature].fill(0);
    sumOne(histogram[feature], binned.bins, feature * binned.itemCount, items, derivatives);
  }
}

function sumOne(
  sums: Float64Array,
  bins: Uint8Array,
  start: number,
  items: Int32Array,
  derivatives: Float64Array,
): void {
  for (let index = 0; index < items.length; index++) {
    const item = items[index];
    const slot = 2 * bins[start + item];
    sums[slot] += derivatives[2 * item];
    sums[slot + 1] += derivatives[2 * item + 1];
  }
}

/** Turns a parent's histogram into that of the child's sibling. */
export function subtractHistogram(parent: Histogram, child: Histogram, features: Int32Array): void {
  for (const feature of features) {
    const sums = parent[feature];
    const taken = child[feature];
    for (let slot = 0; slot < sums.length; slot++) sums[slot] -= taken[slot];
  }
}
