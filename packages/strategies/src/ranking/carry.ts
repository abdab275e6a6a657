import type { RowRange } from "@rankfolio/core";
import { columnOf, mapRows, type Panel, rowOf } from "@rankfolio/data";
import { alignAsOf } from "@rankfolio/features";
import { isSameSymbol, listed } from "./symbols.js";

const RATE_LIFE_DAYS = 366;

/** Each asset's rate less the dollar's, or 0 where either is unknown. The notes name such gaps from `notedFrom` on. */
export function carryOver(prices: Panel, rates: Panel, notedFrom: string = ""): { carry: Panel; notes: string[] } {
  const { times, symbols } = prices;
  const nameIn = (symbol: string): string | undefined => rates.symbols.find((name) => isSameSymbol(name, symbol));
  const dollar = nameIn("USD");
  if (!dollar) throw new RangeError("The interest rates need a USD column: carry is each rate less the dollar's.");
  const names = symbols.map(nameIn);
  if (!names.some(Boolean)) throw new RangeError("The interest rates name none of the symbols that are ranked.");
  const known = alignAsOf({ times, symbols: rates.symbols }, rates, { maxAgeDays: RATE_LIFE_DAYS, sameDay: true });
  const dollarRates = columnOf(known, dollar);
  if (dollarRates.every(Number.isNaN)) throw new RangeError("The interest rates cover none of the prices' dates.");

  const gapOf = (isUnknown: (row: number) => boolean): string | undefined => {
    const gap = times.filter((time, row) => time >= notedFrom && isUnknown(row));
    return gap[0] && (gap.length > 1 ? `${gap.length} rows from ${gap[0]} to ${gap.at(-1)}` : gap[0]);
  };
  const without = symbols.filter((_, column) => !names[column]);
  const dollarGap = gapOf((row) => Number.isNaN(dollarRates[row]));
  const gaps = names.flatMap((name, column) => {
    if (!name) return [];
    const [own, priced] = [columnOf(known, name), columnOf(prices, symbols[column])];
    const gap = gapOf((row) => Number.isNaN(own[row]) && Number.isFinite(priced[row] + dollarRates[row]));
    return gap ? [`${symbols[column]} (${gap})`] : [];
  });
  const columns = names.map((name) => rates.symbols.indexOf(name ?? ""));
  return {
    carry: mapRows(prices, (_, row) =>
      columns.map((column) => (rowOf(known, row)[column] - dollarRates[row]) / 100 || 0),
    ),
    notes: [
      ...(without.length > 0 ? [`No interest rate for ${listed(without)}: their carry is 0.`] : []),
      ...(dollarGap ? [`No interest rate for USD on ${dollarGap}: all carry is 0 there.`] : []),
      ...(gaps.length > 0 ? [`Carry is 0 where a rate is missing: ${listed(gaps)}.`] : []),
    ],
  };
}

/** With no carry at all, a ranking by carry is one tie, which the alphabet would break. */
export function requireCarry(id: string, carry: Panel, { start, end }: RowRange, orElse: string = ""): void {
  for (let row = start; row < end; row++) {
    if (rowOf(carry, row).some(Boolean)) continue;
    throw new RangeError(
      `The model ${id} ranks by carry, but no asset has any on ${carry.times[row]}. Give interest rates that cover it${orElse}.`,
    );
  }
}
