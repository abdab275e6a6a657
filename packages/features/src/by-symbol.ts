import type { Axes } from "@rankfolio/data";

/** Pairs records with their symbols' columns. Records of other symbols are left out, unless that is all of them. */
export function withColumns<T extends { readonly symbol: string }>(
  caller: string,
  { symbols }: Axes,
  records: readonly T[],
): { readonly record: T; readonly column: number }[] {
  const columns = new Map(symbols.map((symbol, column) => [symbol, column]));
  const placed = records
    .map((record) => ({ record, column: columns.get(record.symbol) ?? -1 }))
    .filter(({ column }) => column >= 0);
  if (placed.length > 0 || records.length === 0) return placed;
  throw new RangeError(
    `${caller}: no record matches a symbol. The records have names like ${JSON.stringify(records[0].symbol)}, ` +
      `and the panel like ${JSON.stringify(symbols[0])}. Key both in the same way.`,
  );
}
