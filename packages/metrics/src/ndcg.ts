import { requireChoice, requireInteger, sortByValue } from "@rankfolio/core";
import { defined, measureLists, type RankingOptions } from "./lists.js";
import { preciseMean } from "./moments.js";

export interface NdcgOptions extends RankingOptions {
  /** Only the first k positions count. Default: all. */
  readonly k?: number;
  /** "exponential" (the default) is 2^label - 1; "linear" is the label itself. */
  readonly gain?: "exponential" | "linear";
  /** A list whose labels are all 0 has no best order: "skip" it (the default), or count it as "one" like LightGBM. */
  readonly allZero?: "skip" | "one";
}

export interface MeanNdcg {
  /** NaN if every list was skipped. */
  readonly mean: number;
  /** How many lists had no label above 0. */
  readonly skipped: number;
}

/**
 * Normalised discounted cumulative gain, from 0 to 1. Tied scores share their positions, so the items' order plays
 * no part. NaN if every label is 0.
 * @example ndcg([0, 1], [1, 0]) // 0.6309
 */
export function ndcg(scores: ArrayLike<number>, labels: ArrayLike<number>, options: NdcgOptions = {}): number {
  return measureLists("ndcg", scores, labels, [0, scores?.length], options, ndcgMeasure("ndcg", options))[0];
}

/** The mean NDCG of many lists, laid end to end. */
export function meanNdcg(
  scores: ArrayLike<number>,
  labels: ArrayLike<number>,
  offsets: ArrayLike<number>,
  options: NdcgOptions = {},
): MeanNdcg {
  const all = measureLists("meanNdcg", scores, labels, offsets, options, ndcgMeasure("meanNdcg", options));
  const counted = defined(all);
  return { mean: preciseMean(counted), skipped: all.length - counted.length };
}

function ndcgMeasure(caller: string, options: NdcgOptions): (scores: Float64Array, labels: Float64Array) => number {
  const { k = Infinity, gain = "exponential", allZero = "skip" } = options;
  if (k !== Infinity) requireInteger(`${caller}: k`, k, 1);
  requireChoice(`${caller}: gain`, gain, ["exponential", "linear"]);
  requireChoice(`${caller}: allZero`, allZero, ["skip", "one"]);
  const gainOf = (label: number): number => {
    if (label < 0)
      throw new RangeError(`${caller}: labels must not be negative, but one is ${label}. Grade them first.`);
    const value = gain === "linear" ? label : 2 ** label - 1;
    if (value < Infinity) return value;
    throw new RangeError(`${caller}: the gain of the label ${label} overflows. Set gain to "linear".`);
  };
  return (scores, labels) => {
    const gains = labels.map(gainOf);
    const ideal = discountedGain(gains, gains, k);
    if (ideal === 0) return allZero === "one" ? 1 : NaN;
    return discountedGain(scores, gains, k) / ideal;
  };
}

function discountedGain(scores: Float64Array, gains: Float64Array, k: number): number {
  const order = sortByValue([...scores.keys()].reverse(), scores).reverse();
  let total = 0;
  for (let start = 0, end = 0; start < Math.min(k, order.length); start = end) {
    let tiedGain = 0;
    let tiedDiscount = 0;
    for (; end < order.length && scores[order[end]] === scores[order[start]]; end++) {
      tiedGain += gains[order[end]];
      if (end < k) tiedDiscount += 1 / Math.log2(end + 2);
    }
    total += (tiedGain / (end - start)) * tiedDiscount;
  }
  return total;
}
