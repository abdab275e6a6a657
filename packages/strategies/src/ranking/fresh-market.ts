import { ModelError } from "@rankfolio/core";
import { columnOf, emptyPanel, type Panel, periodsPerYear, rowOf } from "@rankfolio/data";
import { isSameSymbol, type MarketOptions, prepareMarket } from "./market.js";
import type { RankingRecord } from "./stored.js";

/** The data on the model's own symbols, in the model's order. */
export function freshMarket(
  record: RankingRecord,
  data: Panel,
  options: MarketOptions,
): ReturnType<typeof prepareMarket> {
  const { prices: stored, carry, periodsPerYear: storedPeriods } = record.history;
  const { exclude = [], quote = record.quote } = options;
  if (carry && !options.rates) throw new RangeError(`The model ${record.id} ranks by carry too. Give interest rates.`);
  const names = new Map(data.symbols.map((name) => [name.toUpperCase(), name]));
  const sources = stored.symbols.map((symbol) => {
    if (exclude.some((name) => isSameSymbol(name, symbol))) return undefined;
    return data.symbols.includes(symbol) ? symbol : names.get(symbol.toUpperCase());
  });
  const lastPrices = rowOf(stored, stored.times.length - 1);
  const missing = stored.symbols.filter(
    (symbol, column) =>
      !sources[column] && lastPrices[column] > 0 && !exclude.some((name) => isSameSymbol(name, symbol)),
  );
  if (missing.length > 0) {
    throw new ModelError(
      `The data lacks ${missing.length} of the model's ${stored.symbols.length} symbols: ` +
        `${missing.slice(0, 10).join(", ")}${missing.length > 10 ? ", …" : ""}. Add them, or exclude them if they have stopped trading.`,
    );
  }
  const delistings = options.delistings;
  const rates = carry && options.rates;
  const present = stored.symbols.filter((_, column) => sources[column]);
  const own = onSymbols(data, present, sources.filter(Boolean));
  const { market, notes } = prepareMarket(own, { quote, rates, delistings });
  const periods = periodsPerYear(market.prices.times);
  if (Math.abs(Math.log(periods / storedPeriods)) > Math.LN2) {
    throw new ModelError(`The model learned from ${storedPeriods} bars a year, but the data has ${periods}.`);
  }
  const others = data.symbols.filter((name) => !sources.includes(name));
  if (others.length > 0) notes.push(`Left out, as the model does not rank them: ${others.join(", ")}.`);
  const widened = (panel: Panel): Panel =>
    onSymbols(
      panel,
      stored.symbols,
      stored.symbols.map((symbol) => (panel.symbols.includes(symbol) ? symbol : undefined)),
    );
  return { market: { ...market, prices: widened(market.prices), carry: market.carry && widened(market.carry) }, notes };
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
