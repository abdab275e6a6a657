import type { ReadOptions } from "./read/options.js";
import { type BarsReading, barsReader } from "./read/readings.js";
import { typedTable } from "./read/table.js";
import { clockIn } from "./time.js";

type Value = number | null | undefined;

/** A row of yahoo-finance2's `historical`, or one of the `quotes` of its `chart`. */
export interface YahooQuote {
  readonly date: Date | string;
  readonly open?: Value;
  readonly high?: Value;
  readonly low?: Value;
  readonly close?: Value;
  readonly volume?: Value;
  readonly adjclose?: Value;
  readonly adjClose?: Value;
}

export interface YahooChart {
  readonly meta: { readonly exchangeTimezoneName?: string; readonly dataGranularity?: string };
  readonly quotes: readonly YahooQuote[];
}

const HEADER = ["symbol", "date", "open", "high", "low", "close", "volume", "adjusted close"];

/**
 * Bars from yahoo-finance2's `chart` or `historical` results, by symbol.
 * A chart's daily bars take the exchange's date. Everything else is in UTC, which lines up exchanges.
 */
export function fromYahoo(
  results: Readonly<Record<string, YahooChart | readonly YahooQuote[]>>,
  options: Pick<ReadOptions, "adjust"> = {},
): BarsReading {
  return readRows("fromYahoo", results, options, (result) => {
    const { meta, quotes }: YahooChart = "quotes" in result ? result : { meta: {}, quotes: result };
    const isDaily = /(d|wk|mo)$/.test(meta.dataGranularity ?? "");
    const spell = clockIn((isDaily && meta.exchangeTimezoneName) || "UTC");
    return quotes.map(({ date, open, high, low, close, volume, adjclose, adjClose }) => {
      const time = spell(new Date(date).getTime());
      return [isDaily ? time.slice(0, 10) : time, open, high, low, close, volume, adjclose ?? adjClose];
    });
  });
}

/** Bars from the results of ccxt's `fetchOHLCV`, by symbol. Times are opening times in UTC. Pages may overlap. */
export function fromCcxt(candles: Readonly<Record<string, readonly (readonly Value[])[]>>): BarsReading {
  const spell = clockIn("UTC");
  return readRows("fromCcxt", candles, {}, (rows) => rows.map((row) => [spell(row[0] ?? NaN), ...row.slice(1, 6)]));
}

function readRows<Result>(
  caller: string,
  results: Readonly<Record<string, Result>>,
  options: ReadOptions,
  rowsOf: (result: Result) => unknown[][],
): BarsReading {
  const reader = barsReader(options);
  const empty: string[] = [];
  for (const [symbol, result] of Object.entries(results)) {
    const rows = rowsOf(result);
    const valueAt = (row: number, column: number): unknown => (column === 0 ? symbol : rows[row][column - 1]);
    if (rows.length === 0) empty.push(symbol);
    else reader.add(typedTable(`${caller}: ${symbol}`, HEADER, rows.length, valueAt));
  }
  const reading = reader.finish(caller);
  if (empty.length > 0) reading.notes.push(`There were no bars for ${empty.join(", ")}.`);
  return reading;
}
