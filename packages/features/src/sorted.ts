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
