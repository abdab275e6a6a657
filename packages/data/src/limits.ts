/** The most times × symbols that one panel is read or generated with: 800 MB of values. */
export const MAX_CELLS = 100_000_000;

/** Call this before allocating the grid, which a short file of scattered dates and symbols can make huge. */
export function requireGridFits(source: string, times: number, symbols: number): void {
  if (times * symbols <= MAX_CELLS) return;
  throw new RangeError(
    `${source}: ${times} times × ${symbols} symbols is more than the limit of ${MAX_CELLS / 1e6} million cells. ` +
      "Use fewer symbols, a shorter period or longer bars.",
  );
}

/** The most bytes in one file, after unzipping. JavaScript's longest string has 537 million characters. */
export const MAX_FILE_BYTES = 500_000_000;
