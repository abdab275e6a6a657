/** Up to this length, insertion is faster than merging. */
const SHORT_RUN = 12;

/**
 * Sorts indices in place by the values that they point to, smallest first; none may be NaN. Ties keep their order.
 * It is several times as fast as `sort` with a comparison, and every row of a panel needs it.
 * @example sortByValue([0, 1, 2], [5, 1, 5]) // [1, 0, 2]
 */
export function sortByValue(indices: number[], values: ArrayLike<number>): number[] {
  sortRange(indices, values, 0, indices.length, indices.slice(0, indices.length >> 1));
  return indices;
}

function sortRange(indices: number[], values: ArrayLike<number>, start: number, end: number, spare: number[]): void {
  if (end - start <= SHORT_RUN) {
    for (let next = start + 1; next < end; next++) {
      const index = indices[next];
      let place = next;
      for (; place > start && values[indices[place - 1]] > values[index]; place--) indices[place] = indices[place - 1];
      indices[place] = index;
    }
    return;
  }
  const half = (end - start) >> 1;
  sortRange(indices, values, start, start + half, spare);
  sortRange(indices, values, start + half, end, spare);
  for (let left = 0; left < half; left++) spare[left] = indices[start + left];
  for (let left = 0, right = start + half, place = start; left < half; place++) {
    indices[place] = right < end && values[indices[right]] < values[spare[left]] ? indices[right++] : spare[left++];
  }
}

/**
 * Ranks from 1, smallest first. Equal values share their mean rank; NaN stays NaN and is not counted.
 * @example averageRanks([5, 1, 5]) // [2.5, 1, 2.5]
 */
export function averageRanks(values: ArrayLike<number>): Float64Array {
  const order: number[] = [];
  for (let index = 0; index < values.length; index++) if (!Number.isNaN(values[index])) order.push(index);
  sortByValue(order, values);
  const ranks = new Float64Array(values.length).fill(NaN);
  for (let start = 0; start < order.length; ) {
    let end = start + 1;
    while (end < order.length && values[order[end]] === values[order[start]]) end++;
    for (let tied = start; tied < end; tied++) ranks[order[tied]] = (start + end + 1) / 2;
    start = end;
  }
  return ranks;
}
