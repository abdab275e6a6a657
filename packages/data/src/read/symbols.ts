import type { Quote } from "../currency.js";
import { listed, quoted, ReadError } from "./error.js";
import type { Observations } from "./observe.js";
import type { ReadOptions } from "./options.js";
import { bisCurrencies, fredCurrency } from "./publishers.js";
import { DATA_EXTENSION } from "./table.js";

/** What an asset is called in the panel. A series that is left out has no name. */
export interface Name {
  readonly symbol: string;
  readonly quote?: Quote;
}

/** For each source, the name of each of its assets. */
export function nameAssets(
  sources: readonly Observations[],
  options: ReadOptions,
  notes: string[],
): (Name | undefined)[][] {
  const tickers = latestTickers(sources, notes);
  const names = sources.map(({ table, assets, layout }) => {
    if (options.keyBy === "id" && layout.idColumn === undefined) {
      throw new ReadError(table.name, "no column is known to hold a permanent ID.", {
        option: "columns",
        to: "name the id",
      });
    }
    const symbols = assets.map(({ symbol, id }) => (id && (options.keyBy === "id" ? id : tickers.get(id))) || symbol);
    const stem = table.name.replace(/^.*[\\/]/, "").replace(DATA_EXTENSION, "");
    return (
      bisCurrencies(symbols, notes) ?? symbols.map((symbol) => fredCurrency(symbol, stem) ?? { symbol: symbol || stem })
    );
  });
  if (options.symbol === undefined) return names;
  const symbol = options.symbol.trim();
  const distinct = new Set(names.flat().flatMap((name) => name?.symbol ?? []));
  if (distinct.size === 1) return names.map((own) => own.map((name) => name && { ...name, symbol }));
  notes.push(`The symbol ${quoted(symbol)} was not used, since the data holds ${distinct.size} assets.`);
  return names;
}

/** Each ID's last ticker, followed by the ID where several assets ended with the same one. */
function latestTickers(sources: readonly Observations[], notes: string[]): Map<string, string> {
  const latest = new Map<string, { wall: string; symbol: string }>();
  for (const { layout, records, assets, stamps } of sources) {
    if (layout.idColumn === undefined) continue;
    records.forEach((time, asset) => {
      const { id, symbol } = assets[asset];
      const { wall } = stamps[time];
      if (id && symbol && wall > (latest.get(id)?.wall ?? "")) latest.set(id, { wall, symbol });
    });
    for (const { id, symbol } of assets) if (id && !latest.has(id)) latest.set(id, { wall: "", symbol: symbol || id });
  }
  const owners = new Map<string, number>();
  for (const { symbol } of latest.values()) owners.set(symbol, (owners.get(symbol) ?? 0) + 1);
  const reused = [...owners].filter(([, count]) => count > 1).map(([symbol]) => quoted(symbol));
  if (reused.length > 0) notes.push(`Kept apart, by their IDs, assets that share a ticker: ${listed(reused)}.`);
  return new Map([...latest].map(([id, { symbol }]) => [id, owners.get(symbol) === 1 ? symbol : `${symbol}.${id}`]));
}
