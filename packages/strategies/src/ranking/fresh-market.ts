import { ModelError } from "@rankfolio/core";
import { columnOf, dollarPrices, emptyPanel, type Panel, rowOf, rowsIn, sliceRows } from "@rankfolio/data";
import { carryOver } from "./carry.js";
import { type MarketOptions, prepareMarket, type RankMarket } from "./market.js";
import type { RankingRecord } from "./stored.js";
import { exclusionTest, listed } from "./symbols.js";

export interface FreshMarket {
  /** On the model's own symbols, in the model's order. */
  readonly market: RankMarket;
  /** The last dollar prices of the data's other symbols, with which a holding of one can be sold. */
  readonly otherPrices: Readonly<Record<string, number>>;
  readonly notes: string[];
}

/** Wide enough for a session of seven hourly bars in place of six, but not for five days a week in place of seven. */
const BAR_COUNT_RATIO = 1.3;

export function freshMarket(record: RankingRecord, data: Panel, options: MarketOptions): FreshMarket {
  const { prices: stored, carry: storedCarry, periodsPerYear: storedPeriods } = record.history;
  const { quote = record.quote, rates, exclude = [] } = options;
  if (storedCarry && !rates) {
    throw new RangeError(`The model ${record.id} ranks by carry. Give interest rates with "rates".`);
  }
  const known = [...stored.symbols, ...data.symbols];
  const isExcluded = exclusionTest(exclude, known, "neither the model nor the data has such a symbol");
  const sources = sourcesOf(stored, data, isExcluded);
  const present = stored.symbols.filter((_, column) => sources[column]);
  const delistings = options.delistings?.flatMap((one) =>
    sources.includes(one.symbol) ? [{ ...one, symbol: stored.symbols[sources.indexOf(one.symbol)] }] : [],
  );
  const own = onSymbols(data, present, sources.filter(Boolean));
  const { market, notes } = prepareMarket(own, { quote, delistings });
  const { prices, periodsPerYear: periods } = market;
  if (Math.max(periods / storedPeriods, storedPeriods / periods) > BAR_COUNT_RATIO) {
    throw new ModelError(`The model learned from ${storedPeriods} bars a year, but the data has ${periods}.`);
  }
  const carry = storedCarry && rates && carryOver(prices, rates, stored.times.at(-1));
  notes.push(...(carry?.notes ?? []));

  const time = prices.times[prices.times.length - 1];
  const row = data.times.indexOf(time);
  const filled = prices.symbols.filter(
    (symbol, column) =>
      Number.isNaN(rowOf(own, row)[present.indexOf(symbol)]) &&
      rowOf(prices, prices.times.length - 1)[column] > 0 &&
      !delistings?.some((one) => one.symbol === symbol && one.time <= time),
  );
  if (filled.length > 0) notes.push(`No price on ${time} for ${listed(filled)}: the last one before it is used.`);
  const others = data.symbols.filter((name) => !sources.includes(name));
  const unranked = others.filter((name) => !isExcluded(name));
  if (unranked.length > 0) notes.push(`Left out, as the model does not rank them: ${listed(unranked)}.`);
  const last = onSymbols(sliceRows(data, { start: row, end: row + 1 }), others, others);
  const { values } = quote ? dollarPrices(last, quote) : last;
  const otherPrices = Object.fromEntries(others.flatMap((name, at) => (values[at] > 0 ? [[name, values[at]]] : [])));

  const widened = (panel: Panel): Panel =>
    onSymbols(
      panel,
      stored.symbols,
      stored.symbols.map((symbol) => (panel.symbols.includes(symbol) ? symbol : undefined)),
    );
  return { market: { ...market, prices: widened(prices), carry: carry && widened(carry.carry) }, otherPrices, notes };
}

/** For each stored symbol, its name in the data; none if it is excluded, or gone from both. */
function sourcesOf(stored: Panel, data: Panel, isExcluded: (symbol: string) => boolean): (string | undefined)[] {
  const respelled = new Map(
    data.symbols.filter((name) => !stored.symbols.includes(name)).map((name) => [name.toUpperCase(), name]),
  );
  const sources = stored.symbols.map((symbol) => {
    if (isExcluded(symbol)) return undefined;
    return data.symbols.includes(symbol) ? symbol : respelled.get(symbol.toUpperCase());
  });
  const lastPrices = rowOf(stored, Math.max(0, rowsIn(stored.times, { to: data.times.at(-1) }).end - 1));
  const missing = stored.symbols.filter((symbol, at) => !sources[at] && lastPrices[at] > 0 && !isExcluded(symbol));
  if (missing.length === 0) return sources;
  throw new ModelError(
    `The data lacks ${missing.length} of the model's ${stored.symbols.length} symbols: ${listed(missing)}. ` +
      'Add them or, if they have stopped trading, name them with "exclude".',
  );
}

/** Each of `symbols` takes the column that `sources` names at its place, or none. */
function onSymbols(panel: Panel, symbols: readonly string[], sources: readonly (string | undefined)[]): Panel {
  const result = emptyPanel({ times: panel.times, symbols });
  sources.forEach((source, column) => {
    if (source === undefined) return;
    columnOf(panel, source).forEach((value, row) => {
      result.values[row * symbols.length + column] = value;
    });
  });
  return result;
}
