/** Adds the values from first to last. */
export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index];
  return total;
}

/** NaN if there are no values, or if one is NaN. */
export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length;
}

/** The mean at each step of several series of one length, such as the returns of a strategy's seeds. */
export function meanSeries(series: readonly Float64Array[]): Float64Array {
  return series[0].map((_, step) => series.reduce((total, one) => total + one[step], 0) / series.length);
}
