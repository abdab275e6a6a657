/**
 * Ranks from 1, smallest first. Equal values share their mean rank; NaN stays NaN and is not counted.
 * @example averageRanks([5, 1, 5]) // [2.5, 1, 2.5]
 */
export function averageRanks(values: ArrayLike<number>): Float64Array {
  const order: number[] = [];
  for (let index = 0; index < values.length; index++) if (!Number.isNaN(values[index])) order.push(index);
  order.sort((a, b) => values[a] - values[b]);
  const ranks = new Float64Array(values.length).fill(NaN);
  for (let start = 0; start < order.length; ) {
    let end = start + 1;
    while (end < order.length && values[order[end]] === values[order[start]]) end++;
    for (let tied = start; tied < end; tied++) ranks[order[tied]] = (start + end + 1) / 2;
    start = end;
  }
  return ranks;
}
