import type { BacktestResult } from "@rankfolio/backtest";
import { rowOf } from "@rankfolio/data";
import { PROTOCOLS } from "@rankfolio/research";
import Papa from "papaparse";
import type { Contents } from "./contents.js";
import { FIGURE_IDS, type Row } from "./input.js";

type Cell = string | number;

interface Series {
  readonly key: { readonly strategy: string; readonly seed: number; readonly protocol: string };
  readonly result: BacktestResult;
}

/** Each file's text in pieces, by its path. A figure that applies to no strategy has none. */
export function exportsOf(contents: Contents): Record<string, Iterable<string> | undefined> {
  const { title, notes, provenance, performance, audit, figures } = contents;
  const { runs, prices } = audit.evidence;
  const series = Object.entries(runs).flatMap(([strategy, own]) =>
    own.flatMap((run) =>
      PROTOCOLS.map((protocol) => ({ key: { strategy, seed: run.seed, protocol }, result: run[protocol] })),
    ),
  );
  const metrics = Object.entries(performance).flatMap(([strategy, both]) =>
    PROTOCOLS.map((protocol) => ({ strategy, protocol, ...both[protocol] })),
  );
  return {
    "results.json": [JSON.stringify({ title, notes, ...provenance, strategies: performance, audit }, null, 2)],
    "metrics.csv": rowsCsv(metrics),
    "returns.csv": dailyCsv(
      series,
      ["return", "grossReturn", "turnover"],
      ({ returns, grossReturns, turnover }, step) => [returns[step], grossReturns[step], turnover[step]],
    ),
    "weights.csv": dailyCsv(series, prices.symbols, weightsOn(prices.symbols)),
    "series.json": seriesJson(series),
    "figures.json": [JSON.stringify(figures)],
    ...Object.fromEntries(FIGURE_IDS.map((id) => [`figures/${id}.csv`, rowsCsv(figures[id])])),
  };
}

/** An apostrophe stops a spreadsheet from running a name as a formula. A figure that is undefined is an empty cell. */
function csvLine(cells: readonly Cell[]): string {
  const text = (cell: string): string =>
    Papa.unparse([[cell]], { escapeFormulae: /^'*[=+\-@\t\r]/, quotes: /[;\t]/.test(cell) });
  return cells.map((cell) => (typeof cell === "string" ? text(cell) : Number.isFinite(cell) ? cell : "")).join();
}

function rowsCsv(rows: readonly Row[]): string[] | undefined {
  return rows.length === 0
    ? undefined
    : [[Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => `${csvLine(cells)}\n`).join("")];
}

function* dailyCsv(
  series: readonly Series[],
  columns: readonly string[],
  valuesOn: (result: BacktestResult, step: number) => readonly number[] | Float64Array,
): Generator<string> {
  yield `${csvLine(["strategy", "seed", "protocol", "date", ...columns])}\n`;
  for (const { key, result } of series) {
    const start = csvLine(Object.values(key));
    yield result.times.map((time, step) => `${start},${time},${valuesOn(result, step).join()}\n`).join("");
  }
}

/** A result may hold fewer symbols than the prices, or in another order. */
function weightsOn(symbols: readonly string[]): (result: BacktestResult, step: number) => number[] {
  const columnsOf = new Map<readonly string[], number[]>();
  return ({ weights }, step) => {
    const columns = columnsOf.get(weights.symbols) ?? symbols.map((symbol) => weights.symbols.indexOf(symbol));
    columnsOf.set(weights.symbols, columns);
    const row = rowOf(weights, step);
    return columns.map((column) => row[column] ?? 0);
  };
}

function* seriesJson(series: readonly Series[]): Generator<string> {
  for (const [index, { key, result }] of series.entries()) {
    const { times, weights, returns, grossReturns, turnover } = result;
    const arrays = Object.entries({ returns, grossReturns, turnover }).map(([name, values]) => [name, [...values]]);
    const rows = times.map((_, step) => [...rowOf(weights, step)]);
    const record = { ...key, times, ...Object.fromEntries(arrays), symbols: weights.symbols, weights: rows };
    yield `${index === 0 ? "[" : ","}\n${JSON.stringify(record)}`;
  }
  yield "\n]\n";
}
