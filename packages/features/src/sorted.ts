/** How many of the ascending `values` pass a test that holds for the first few and for none after. */
export function countWhile<T>(values: ArrayLike<T>, passes: (value: T) => boolean): number {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(values[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The first row at or after `moment`. */
export function rowFrom(times: readonly string[], moment: string): number {
  return countWhile(times, (time) => time < moment);
}

/** The first row later than `moment`. A date takes in all of that day's bars. */
export function rowAfter(times: readonly string[], moment: string): number {
  return countWhile(times, (time) => time.slice(0, moment.length) <= moment);
}
