/** Ciura's gaps for Shell sort, continued by a factor of 2.25. */
const GAPS = Int32Array.of(40412, 17961, 7983, 3548, 1577, 701, 301, 132, 57, 23, 10, 4, 1);

/**
 * Sorts a stretch of `order` by falling key, ties by rising index. Shell sort needs no memory and
 * is quick on last round's order, which is nearly right.
 */
export function sortByFallingKey(order: Int32Array, start: number, end: number, keys: Float64Array): void {
  for (let pass = 0; pass < GAPS.length; pass++) {
    const gap = GAPS[pass];
    for (let next = start + gap; next < end; next++) {
      const moving = order[next];
      const key = keys[moving];
      let place = next;
      for (; place - gap >= start; place -= gap) {
        const ahead = order[place - gap];
        if (keys[ahead] > key || (keys[ahead] === key && ahead < moving)) break;
        order[place] = ahead;
      }
      order[place] = moving;
    }
  }
}
