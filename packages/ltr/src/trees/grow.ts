import { type BinnedFeatures, MISSING_BIN } from "./bins.js";
import { createHistogram, fillHistogram, type Histogram, subtractHistogram } from "./histogram.js";
import { type BinSplit, findSplit, type LeafPenalties, newtonStep, type Totals } from "./split.js";
import type { TreeNode } from "./tree.js";

export interface GrowthSettings extends LeafPenalties {
  /** The most splits between a tree's root and a leaf. */
  readonly maxDepth: number;
  /** Multiplies every leaf value. */
  readonly learningRate: number;
}

/** Grows one tree on a gradient and a hessian for each item, interleaved. It reorders `items`. */
export type TreeGrower = (derivatives: Float64Array, items: Int32Array, features: Int32Array) => TreeNode;

/** Sets aside the memory that all the trees of one fit share. */
export function createTreeGrower(binned: BinnedFeatures, settings: GrowthSettings): TreeGrower {
  const { maxDepth, learningRate } = settings;
  // Depth first, one histogram a level is enough: the larger child takes over its parent's.
  const histograms = Array.from({ length: maxDepth }, () => createHistogram(binned));
  const spareItems = new Int32Array(binned.itemCount);

  return (derivatives, rootItems, features) => {
    function grow(items: Int32Array, totals: Totals, histogram: Histogram, depth: number): TreeNode {
      const split = findSplit(histogram, features, totals, items.length, settings);
      if (!split) return leaf(totals);
      const rightTotals = {
        gradient: totals.gradient - split.left.gradient,
        hessian: totals.hessian - split.left.hessian,
      };
      if (depth + 1 === maxDepth) return branch(split, leaf(split.left), leaf(rightTotals));

      const leftCount = partition(items, binned, split, spareItems);
      const leftItems = items.subarray(0, leftCount);
      const rightItems = items.subarray(leftCount);
      const leftIsSmaller = leftItems.length <= rightItems.length;
      const smaller = histograms[depth + 1];
      fillHistogram(smaller, binned, features, leftIsSmaller ? leftItems : rightItems, derivatives);
      subtractHistogram(histogram, smaller, features);
      const left = grow(leftItems, split.left, leftIsSmaller ? smaller : histogram, depth + 1);
      const right = grow(rightItems, rightTotals, leftIsSmaller ? histogram : smaller, depth + 1);
      return branch(split, left, right);
    }

    fillHistogram(histograms[0], binned, features, rootItems, derivatives);
    return grow(rootItems, sumBins(histograms[0][features[0]]), histograms[0], 0);
  };

  function leaf(totals: Totals): TreeNode {
    // A leaf too light to trust can only be a root, for example when no list has two grades.
    const step = totals.hessian < settings.minLeafHessian / 2 ? 0 : newtonStep(totals, settings);
    return Object.freeze({ value: learningRate * step });
  }

  function branch(
    { feature, lastLeftBin, missingGoesLeft, gain }: BinSplit,
    left: TreeNode,
    right: TreeNode,
  ): TreeNode {
    const threshold = binned.upperBounds[feature][lastLeftBin - 1];
    return Object.freeze({ feature, threshold, missingGoesLeft, gain, left, right });
  }
}

function sumBins(sums: Float64Array): Totals {
  let gradient = 0;
  let hessian = 0;
  for (let slot = 0; slot < sums.length; slot += 2) {
    gradient += sums[slot];
    hessian += sums[slot + 1];
  }
  return { gradient, hessian };
}

/** Moves the items that go left to the front, keeping both sides in order, and counts them. */
function partition(items: Int32Array, binned: BinnedFeatures, split: BinSplit, spare: Int32Array): number {
  const { bins } = binned;
  const start = split.feature * binned.itemCount;
  const firstLeftBin = split.missingGoesLeft ? MISSING_BIN : MISSING_BIN + 1;
  const { lastLeftBin } = split;
  let leftCount = 0;
  for (let index = 0; index < items.length; index++) {
    const item = items[index];
    const bin = bins[start + item];
    // Writing to both sides and advancing one avoids a branch that the processor cannot predict.
    items[leftCount] = item;
    spare[index - leftCount] = item;
    leftCount += +(bin >= firstLeftBin) & +(bin <= lastLeftBin);
  }
  items.set(spare.subarray(0, items.length - leftCount), leftCount);
  return leftCount;
}
