import { both, intAt, setDouble, sumOfBoth } from "./arrays";
import { featureBytes, features } from "./fit";

declare const l1: f64;
declare const l2: f64;
declare const minLeafItems: f64;
declare const minLeafHessian: f64;
/** For each feature, how many bins its values have. */
declare const binCounts: usize;
/** Six doubles: feature, last left bin, whether missing values go left, gain, left gradient, left hessian. */
declare const bestSplit: usize;

/** Below this share of the parent's, a gain or a hessian is what rounding left behind. */
const ROUNDING = 1e-10;

/** The gain of each of two leaves. */
function leafGains(gradients: v128, hessians: v128, l1s: v128, l2s: v128): v128 {
  const excess = f64x2.pmax(f64x2.sub(f64x2.abs(gradients), l1s), f64x2.splat(0));
  return f64x2.div(f64x2.mul(excess, excess), f64x2.add(hessians, l2s));
}

/** Writes the split of a node that lowers the loss most, and returns whether any does. Of equals, the first wins. */
export function findSplit(histogram: usize, featureCount: i32, gradient: f64, hessian: f64, nodeItems: i32): bool {
  const minHessian = max(minLeafHessian, hessian * max((minLeafItems - 0.5) / f64(nodeItems), ROUNDING));
  if (hessian < 2 * minHessian) return false;
  const l1s = f64x2.splat(l1);
  const l2s = f64x2.splat(l2);
  const node = both(gradient, hessian);
  const unsplitGain = sumOfBoth(leafGains(f64x2.splat(gradient), f64x2.splat(hessian), l1s, l2s)) / 2;
  let gainToBeat = unsplitGain * (1 + ROUNDING) + ROUNDING * ROUNDING * hessian;
  let found = false;
  for (let index = 0; index < featureCount; index++) {
    const sums = histogram + index * featureBytes;
    const feature = intAt(features, index);
    const lastBin = intAt(binCounts, feature);
    const hasMissing = load<f64>(sums, 8) > ROUNDING * hessian;
    for (let missingLeft = 0; missingLeft <= i32(hasMissing); missingLeft++) {
      let left = missingLeft ? v128.load(sums) : f64x2.splat(0);
      for (let bin = 1; bin <= lastBin; bin++) {
        left = f64x2.add(left, v128.load(sums + 16 * bin));
        const leftHessian = f64x2.extract_lane(left, 1);
        if (leftHessian < minHessian) continue;
        if (hessian - leftHessian < minHessian) break;
        const right = f64x2.sub(node, left);
        const gain = sumOfBoth(leafGains(f64x2.shuffle(left, right, 0, 2), f64x2.shuffle(left, right, 1, 3), l1s, l2s));
        if (!(gain > gainToBeat)) continue;
        gainToBeat = gain * (1 + ROUNDING);
        found = true;
        setDouble(bestSplit, 0, feature);
        setDouble(bestSplit, 1, bin);
        // With no missing value to learn from, a later one follows the majority.
        setDouble(bestSplit, 2, hasMissing ? missingLeft : i32(2 * leftHessian > hessian));
        setDouble(bestSplit, 3, gain - unsplitGain);
        v128.store(bestSplit, left, 32);
      }
    }
  }
  return found;
}
