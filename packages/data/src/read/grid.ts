import type { Quote } from "../currency.js";
import { requireGridFits } from "../limits.js";
import type { Axes } from "../panel.js";
import { listed, quoted, ReadError } from "./error.js";
import type { Field } from "./names.js";
import type { Observations } from "./observe.js";
import type { ReadOptions } from "./options.js";
import { type Name, nameAssets } from "./symbols.js";
import { placeOf } from "./table.js";
import { spellTimes } from "./times.js";

/** Every field that was read, on shared axes. */
export interface Grid extends Axes {
  readonly fields: { [field in Field]?: Float64Array };
  /** For each symbol, the way that its publisher quotes it. */
  readonly quotes: readonly (Quote | undefined)[];
  readonly notes: string[];
}

/** Where a source's times and assets lie on the grid. An asset that is left out has column -1. */
interface Placed extends Observations {
  readonly rows: Int32Array;
  readonly columns: Int32Array;
}

/** Merges observations into one grid, oldest first. `name` is the file or folder. */
export function buildGrid(
  name: string,
  sources: readonly Observations[],
  keepsEmptyTimes: boolean,
  options: ReadOptions,
): Grid {
  const notes = sources.flatMap(({ table, notes }) =>
    notes.map((note) => (table.name === name ? note : `${table.name}: ${note}`)),
  );
  const names = nameAssets(sources, options, notes);
  const quoteOf = new Map(names.flat().flatMap((one) => (one ? [[one.symbol, one.quote] as const] : [])));
  const symbols = [...quoteOf.keys()];
  // The order of a long file's rows must not change the result.
  if (sources.some(({ layout }) => layout.series[0].symbol === undefined)) symbols.sort();

  noteLookalikes(symbols, notes);

  const kept = sources.map((source, index) => keptTimes(source, names[index], keepsEmptyTimes));
  const spelled = spellTimes(
    sources.flatMap(({ stamps }, index) => kept[index].map((time) => stamps[time])),
    notes,
  );
  const times = spelled.toSorted().filter((time, index, sorted) => index === 0 || time !== sorted[index - 1]);
  if (times.length === 0 || symbols.length === 0) throw new ReadError(name, "there are no values below the header.");
  requireGridFits(name, times.length, symbols.length);

  const columnOf = new Map(symbols.map((symbol, column) => [symbol, column]));
  let next = 0;
  const placed = sources.map((source, index): Placed => {
    const rows = new Int32Array(source.stamps.length);
    for (const time of kept[index]) rows[time] = positionIn(times, spelled[next++]);
    return {
      ...source,
      rows,
      columns: Int32Array.from(names[index], (one) => (one && columnOf.get(one.symbol)) ?? -1),
    };
  });
  const fields = fill({ times, symbols }, placed, notes);
  return { times, symbols, fields, quotes: symbols.map((symbol) => quoteOf.get(symbol)), notes };
}

/** Case can tell share classes apart, so these stay separate assets. More often it is a slip. */
function noteLookalikes(symbols: readonly string[], notes: string[]): void {
  const firstOf = new Map<string, string>();
  const pairs: string[] = [];
  for (const symbol of symbols) {
    const plain = symbol.normalize("NFKC").toUpperCase();
    const first = firstOf.get(plain);
    if (first === undefined) firstOf.set(plain, symbol);
    else pairs.push(`${quoted(first)} and ${quoted(symbol)}`);
  }
  if (pairs.length > 0) notes.push(`Read as different assets, though they look alike: ${listed(pairs)}.`);
}

function keptTimes(
  { stamps, records }: Observations,
  names: readonly (Name | undefined)[],
  keepsEmpty: boolean,
): number[] {
  if (keepsEmpty && !names.includes(undefined)) return [...stamps.keys()];
  const hasValue = new Uint8Array(stamps.length);
  records.forEach((time, asset) => {
    if (names[asset]) hasValue[time] = 1;
  });
  return [...stamps.keys()].filter((time) => hasValue[time]);
}

function positionIn(sorted: readonly string[], time: string): number {
  let [low, high] = [0, sorted.length - 1];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

function fill(axes: Axes, sources: readonly Placed[], notes: string[]): Grid["fields"] {
  const width = axes.symbols.length;
  const size = axes.times.length * width;
  const fields: Grid["fields"] = { close: new Float64Array(size).fill(NaN) };
  const isTaken = new Uint8Array(size);
  let repeats = 0;
  for (const source of sources) {
    const { rows, columns } = source;
    const grids = source.fields.map((field) => (fields[field] ??= new Float64Array(size).fill(NaN)));
    source.records.forEach((time, asset, row, values, offset) => {
      if (columns[asset] < 0) return;
      const cell = rows[time] * width + columns[asset];
      if (isTaken[cell]) {
        const differing = source.fields.filter((_, field) => !Object.is(grids[field][cell], values[offset + field]));
        if (differing.length > 0) {
          const field = differing.includes("close") ? "close" : differing[0];
          const index = source.fields.indexOf(field);
          refuseRepeat(
            axes,
            sources,
            source,
            row,
            cell,
            `${field} ${grids[index][cell]} and ${values[offset + index]}`,
          );
        }
        repeats++;
      }
      isTaken[cell] = 1;
      for (let field = 0; field < grids.length; field++) grids[field][cell] = values[offset + field];
    });
  }
  if (repeats > 0) notes.push(`Dropped ${repeats} exact repeat(s) of a symbol and date.`);
  return fields;
}

function refuseRepeat(
  { times, symbols }: Axes,
  sources: readonly Placed[],
  source: Placed,
  row: number,
  cell: number,
  values: string,
): never {
  let first: string | undefined;
  for (const { table, records, rows, columns } of sources) {
    records.forEach((time, asset, earlier) => {
      if (first || columns[asset] < 0 || rows[time] * symbols.length + columns[asset] !== cell) return;
      first = table === source.table ? table.locate(earlier) : placeOf(table, earlier);
    });
  }
  const bar = `${quoted(symbols[cell % symbols.length])} has two entries for ${times[Math.floor(cell / symbols.length)]}`;
  const problem = `${bar}, at ${first} and ${source.table.locate(row)}, with ${values}. Remove the wrong one.`;
  const isUnnamed = source.assets.some(({ symbol, id }) => symbol === "" && id === "");
  const remedy = isUnnamed
    ? ({ option: "columns", to: "name the symbol column, if these are two assets" } as const)
    : undefined;
  throw new ReadError(source.table.name, problem, remedy);
}
