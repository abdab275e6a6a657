import { type Lists, listCount } from "@rankfolio/core";

export function longestList(lists: Lists): number {
  let longest = 0;
  for (let list = 0; list < listCount(lists); list++)
    longest = Math.max(longest, lists.offsets[list + 1] - lists.offsets[list]);
  return longest;
}
