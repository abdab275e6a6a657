const MIN_PART_ITEMS = 8192;
const MAX_PARTS = 32;

/** Cuts items into tasks. The cut ignores the count of threads, so sums are taken in the same order with any. */
export function cutIntoParts(items: number): { readonly parts: number; readonly partLength: number } {
  const parts = Math.max(1, Math.min(Math.floor(items / MIN_PART_ITEMS), MAX_PARTS));
  return { parts, partLength: Math.ceil(items / parts) };
}
