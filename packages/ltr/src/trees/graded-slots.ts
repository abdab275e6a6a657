import { itemCount, type LabelledLists, listCount } from "@rankfolio/core";

/** The items of each list rearranged, best grade first, so that an item's possible partners lie in two stretches. */
export interface GradedSlots {
  /** The item in each slot. */
  readonly items: Int32Array;
  /** For each slot, the first slot of its list with the same grade. */
  readonly gradeStarts: Int32Array;
  /** For each slot, the slot after the last of its list with the same grade. */
  readonly gradeEnds: Int32Array;
}

export function gradedSlots(lists: LabelledLists): GradedSlots {
  const count = itemCount(lists);
  const { grades } = lists;
  const items = new Int32Array(count).map((_, item) => item);
  const gradeStarts = new Int32Array(count);
  const gradeEnds = new Int32Array(count);
  for (let list = 0; list < listCount(lists); list++) {
    const end = lists.offsets[list + 1];
    let first = lists.offsets[list];
    items.subarray(first, end).sort((a, b) => grades[b] - grades[a]);
    for (let slot = first + 1; slot <= end; slot++) {
      if (slot < end && grades[items[slot]] === grades[items[first]]) continue;
      gradeStarts.fill(first, first, slot);
      gradeEnds.fill(slot, first, slot);
      first = slot;
    }
  }
  return { items, gradeStarts, gradeEnds };
}

/** The discount of each rank from 0 in a list of up to `length` items. */
export function rankDiscounts(length: number): Float64Array {
  return new Float64Array(length).map((_, rank) => 1 / Math.log2(rank + 2));
}

/** For each slot, its gain over the best discounted sum that its list's first `truncation` ranks can reach. */
export function normalisedGains(
  lists: LabelledLists,
  { items }: GradedSlots,
  gain: "linear" | "exponential",
  truncation: number,
): Float64Array {
  const gains = Float64Array.from(items).map((item) =>
    gain === "linear" ? lists.grades[item] : 2 ** lists.grades[item] - 1,
  );
  for (let list = 0; list < listCount(lists); list++) {
    const own = gains.subarray(lists.offsets[list], lists.offsets[list + 1]);
    const ideal = rankDiscounts(Math.min(own.length, truncation)).reduce(
      (sum, discount, rank) => sum + discount * own[rank],
      0,
    );
    if (ideal > 0) own.set(own.map((value) => value / ideal));
  }
  return gains;
}
