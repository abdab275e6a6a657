const MOST_LISTED = 10;

export function isSameSymbol(a: string, b: string): boolean {
  return a.toUpperCase() === b.toUpperCase();
}

/** For a message, which thousands of symbols would drown. */
export function listed(names: readonly string[]): string {
  const more = names.length - MOST_LISTED;
  return names.slice(0, MOST_LISTED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
