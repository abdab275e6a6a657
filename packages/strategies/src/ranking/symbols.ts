const MOST_LISTED = 10;

export function isSameSymbol(a: string, b: string): boolean {
  return a.toUpperCase() === b.toUpperCase();
}

/** A test for the symbols to `exclude`, in any letter case. A name that is not `known` is refused, with the `reason`. */
export function exclusionTest(
  exclude: readonly string[],
  known: readonly string[],
  reason: string,
): (symbol: string) => boolean {
  const unknown = exclude.filter((name) => !known.some((symbol) => isSameSymbol(symbol, name)));
  if (unknown.length > 0) throw new RangeError(`Cannot exclude ${listed(unknown)}: ${reason}.`);
  return (symbol) => exclude.some((name) => isSameSymbol(symbol, name));
}

/** For a message, which thousands of symbols would drown. */
export function listed(names: readonly string[]): string {
  const more = names.length - MOST_LISTED;
  return names.slice(0, MOST_LISTED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
