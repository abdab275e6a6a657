import type { Histogram } from "./histogram.js";

export interface LeafPenalties {
  /** Pulls each leaf's summed gradient this far toward zero. */
  readonly l1: number;
  /** Added to each leaf's summed hessian. */
  readonly l2: number;
  /** The fewest items in a leaf, estimated from its share of its parent's hessian. */
  readonly minLeafItems: number;
  /** The least summed hessian in a leaf. */
  readonly minLeafHessian: number;
}

export interface Totals {
  readonly gradient: number;
  readonly hessian: number;
}

export interface BinSplit {
  readonly feature: number;
  readonly lastLeftBin: number;
  readonly missingGoesLeft: boolean;
  readonly gain: number;
  readonly left: Totals;
}

/** Below this share of the parent's, a gain or a hessian is what rounding left behind. */
const ROUNDING = 1e-10;

/** The value that minimises a leaf's penalised second-order loss. */
export function newtonStep({ gradient, hessian }: Totals, { l1, l2 }: LeafPenalties): number {
  const excess = Math.abs(gradient) - l1;
  return excess <= 0 ? 0 : (-Math.sign(gradient) * excess) / (hessian + l2);
}

function leafGain(gradient: number, hessian: number, l1: number, l2: number): number {
  const excess = Math.abs(gradient) - l1;
  return excess > 0 ? (excess * excess) / (hessian + l2) : 0;
}

/** The split of a node that lowers the loss most, if any does. Of equal splits, the first is kept. */
export function findSplit(
  histogram: Histogram,
  features: Int32Array,
  node: Totals,
  nodeItems: number,
  penalties: LeafPenalties,
): BinSplit | undefined {
  const { l1, l2, minLeafItems, minLeafHessian } = penalties;
  const { gradient, hessian } = node;
  const minHessian = Math.max(minLeafHessian, hessian * Math.max((minLeafItems - 0.5) / nodeItems, ROUNDING));
  const unsplitGain = leafGain(gradient, hessian, l1, l2);
  let gainToBeat = unsplitGain * (1 + ROUNDING) + ROUNDING ** 2 * hessian;
  let bestFeature = -1;
  let bestBin = 0;
  let bestMissingGoesLeft = false;
  let bestGradient = 0;
  let bestHessian = 0;
  for (let index = 0; index < features.length; index++) {
    const sums = histogram[features[index]];
    const hasMissing = sums[1] > ROUNDING * hessian;
    for (let missingLeft = 0; missingLeft <= +hasMissing; missingLeft++) {
      let leftGradient = missingLeft * sums[0];
      let leftHessian = missingLeft * sums[1];
      for (let slot = 2; slot < sums.length; slot += 2) {
        leftGradient += sums[slot];
        leftHessian += sums[slot + 1];
        if (leftHessian < minHessian) continue;
        if (hessian - leftHessian < minHessian) break;
        const gain =
          leafGain(leftGradient, leftHessian, l1, l2) +
          leafGain(gradient - leftGradient, hessian - leftHessian, l1, l2);
        if (!(gain > gainToBeat)) continue;
        gainToBeat = gain * (1 + ROUNDING);
        bestFeature = features[index];
        bestBin = slot >> 1;
        // With no missing value to learn from, a later one follows the majority.
        bestMissingGoesLeft = hasMissing ? missingLeft === 1 : 2 * leftHessian > hessian;
        bestGradient = leftGradient;
        bestHessian = leftHessian;
      }
    }
  }
  if (bestFeature < 0) return undefined;
  return {
    feature: bestFeature,
    lastLeftBin: bestBin,
    missingGoesLeft: bestMissingGoesLeft,
    gain: gainToBeat / (1 + ROUNDING) - unsplitGain,
    left: { gradient: bestGradient, hessian: bestHessian },
  };
}
