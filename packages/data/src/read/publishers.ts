import { bisArea, bisCurrency, isCurrencyCode } from "../currency.js";
import { mapRows, type Panel } from "../panel.js";
import { listed, ReadError } from "./error.js";
import { isSpelledDate } from "./header.js";
import { plainName } from "./names.js";
import type { Name } from "./symbols.js";
import { isBlank, type Row, type Table, textOf, typedTable } from "./table.js";

/** Frequency and area, and for exchange rates also the currency and whether it is an average or an end of period. */
const BIS_KEY = /^([DWMQA])[:.]([A-Z\d]{2})(?:[:.]([A-Z]{3})[:.]([AE]))?$/;
const FINEST_FIRST = "DWMQA";

/** Names BIS series by currency. Of those for one currency it keeps the most frequent, from the currency's own area. */
export function bisCurrencies(symbols: readonly string[], notes: string[]): (Name | undefined)[] | undefined {
  const keys = symbols.map((symbol) => BIS_KEY.exec(symbol.toUpperCase()));
  if (keys.length === 0 || !keys.every((key) => key !== null)) return undefined;
  const finest = [...FINEST_FIRST].find((frequency) => keys.some((key) => key[1] === frequency));
  const best = new Map<string, { index: number; merit: number }>();
  for (const [index, [, frequency, area, currency = bisCurrency(area), collection]] of keys.entries()) {
    // The dollar's rate against itself is no asset.
    if (frequency !== finest || currency === undefined || (collection && currency === "USD")) continue;
    const merit = 2 * Number(area === bisArea(currency)) + Number(collection === "E");
    if (merit > (best.get(currency)?.merit ?? -1)) best.set(currency, { index, merit });
  }
  const names = symbols.map((): Name | undefined => undefined);
  for (const [symbol, { index }] of best) names[index] = { symbol, quote: keys[index][3] ? "per-usd" : undefined };
  const dropped = symbols.filter((_, index) => !names[index]);
  if (dropped.length > 0) notes.push(`Kept one BIS series for each currency, and skipped ${listed(dropped)}.`);
  return names;
}

const FRED_CURRENCIES = new Map(
  `AL:AUD BZ:BRL CA:CAD CH:CNY DN:DKK EU:EUR HK:HKD IN:INR JP:JPY KO:KRW MA:MYR MX:MXN NO:NOK NZ:NZD SD:SEK SF:ZAR
  SI:SGD SL:LKR SZ:CHF TA:TWD TH:THB UK:GBP VZ:VES`
    .split(/\s+/)
    .map((pair) => pair.split(":") as [string, string]),
);

/** DEXJPUS is yen per dollar, and DEXUSEU dollars per euro. Older downloads have the code only in the file's name. */
export function fredCurrency(symbol: string, fileStem: string): Name | undefined {
  const code = symbol || /(?<![a-z])DEX[a-z]{4}(?![a-z])/i.exec(fileStem)?.[0];
  const [, perDollar, inDollars] = /^DEX(?:(..)US|US(..))$/.exec(code?.toUpperCase() ?? "") ?? [];
  const currency = FRED_CURRENCIES.get(perDollar ?? inDollars);
  return currency === undefined ? undefined : { symbol: currency, quote: perDollar ? "per-usd" : "in-usd" };
}

const ALWAYS_AT_THE_ECB = ["USD", "JPY", "CZK", "DKK", "GBP", "HUF", "PLN", "SEK", "CHF", "NOK"];

/** The ECB's reference rates are per euro. They list the dollar and the currencies of Europe, but no euro. */
export function isEcbRates(symbols: readonly string[]): boolean {
  const codes = symbols.map((symbol) => symbol.toUpperCase());
  return (
    ALWAYS_AT_THE_ECB.every((code) => codes.includes(code)) && !codes.includes("EUR") && codes.every(isCurrencyCode)
  );
}

/** Turns rates per euro into rates per dollar. The euro takes the dollar's column. */
export function crossThroughDollar(perEuro: Panel): Panel {
  const codes = perEuro.symbols.map((symbol) => symbol.toUpperCase());
  const dollar = codes.indexOf("USD");
  const cross = (rates: Float64Array): Float64Array => rates.with(dollar, 1).map((rate) => rate / rates[dollar]);
  return mapRows(perEuro, cross, codes.with(dollar, "EUR"));
}

const SERIES_NAMES = ["series", "symbol", "ticker", "code", "name"];

/** Turns a table with a row for each series and a column for each date, as the BIS offers, the usual way round. */
export function datesDownward(table: Table): Table {
  const top = table.head.findIndex((cells) => cells.filter(isSpelledDate).length > 0 && cells.length > 2);
  const header = table.head[top] ?? [];
  const start = header.findIndex(isSpelledDate);
  const dates = [...header.keys()].filter((column) => column >= start && !isBlank(header[column]));
  const isDate = (column: number): boolean =>
    isSpelledDate(header[column]) || /^\d{4}(-[QS]\d)?$/.test(textOf(header[column]));
  if (start < 1 || dates.length < 3 || !dates.every(isDate) || isSpelledDate(table.head[top + 1]?.[start]))
    return table;
  const labels = header.slice(0, start).map(plainName);
  const key = SERIES_NAMES.map((name) => labels.indexOf(name)).find((column) => column >= 0) ?? 0;
  const series: { cells: Row; row: number }[] = [];
  table.scan((cells, row) => {
    if (row <= top || cells.slice(start).every(isBlank)) return false;
    if (cells.length <= dates[dates.length - 1] || !cells.slice(header.length).every(isBlank)) {
      const problem = `the row has ${cells.length} cells, but the header has ${header.length}.`;
      throw new ReadError(`${table.name}, ${table.locate(row)}`, problem);
    }
    return void series.push({ cells, row });
  });
  const columns = dates.filter((column) => isSpelledDate(header[column]));
  const names = ["Date", ...series.map(({ cells }) => textOf(cells[key]))];
  const turned = typedTable(
    table.name,
    names,
    columns.length,
    (row, at) => (series[at - 1]?.cells ?? header)[columns[row]],
  );
  const locate = (row: number, column: number = 0): string =>
    `${table.locate(series[column - 1]?.row ?? top)}, column ${(columns[row - 1] ?? key) + 1}`;
  return { ...turned, delimiter: table.delimiter, locate };
}
