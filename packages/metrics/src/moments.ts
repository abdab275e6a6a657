import { mean } from "@rankfolio/core";

/** A return is a ratio of prices less one, so it carries the rounding error of numbers near 1, however small it is. */
const ROUNDING_NOISE = 1e-14;

/** A measure of risk, or 0 if it is rounding error alone. */
export function denoise(risk: number): number {
  return risk <= ROUNDING_NOISE ? 0 : risk;
}

/** NaN, never infinity, where there is no risk to divide by. */
export function perUnitOfRisk(reward: number, risk: number): number {
  return denoise(risk) > 0 ? reward / risk : NaN;
}

export function preciseMean(values: Float64Array): number {
  const rough = mean(values);
  // The second pass recovers what the sum lost to rounding, so a constant series has exactly its own mean.
  let residual = 0;
  for (let index = 0; index < values.length; index++) residual += values[index] - rough;
  return rough + residual / values.length;
}

/** Divides by n - 1; NaN for fewer than two values. */
export function covariance(left: Float64Array, right: Float64Array): number {
  if (left.length < 2) return NaN;
  const [leftMean, rightMean] = [preciseMean(left), preciseMean(right)];
  let total = 0;
  for (let index = 0; index < left.length; index++) total += (left[index] - leftMean) * (right[index] - rightMean);
  return total / (left.length - 1);
}

export function deviation(values: Float64Array): number {
  return denoise(Math.sqrt(covariance(values, values)));
}

/** Pearson's correlation, at any scale; NaN if either side is constant. */
export function correlation(left: Float64Array, right: Float64Array): number {
  const [leftSpread, rightSpread] = [left, right].map((values) => {
    const spread = Math.sqrt(covariance(values, values));
    return spread > ROUNDING_NOISE * Math.abs(values[0]) ? spread : NaN;
  });
  return Math.max(-1, Math.min(1, covariance(left, right) / leftSpread / rightSpread));
}

/** Interpolates linearly between neighbours, as NumPy does. */
export function quantile(ascending: Float64Array, probability: number): number {
  if (ascending.length === 0) return NaN;
  const position = (ascending.length - 1) * probability;
  const below = ascending[Math.floor(position)];
  return below + (position % 1) * (ascending[Math.ceil(position)] - below);
}
