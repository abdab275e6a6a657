import type { ColumnTable } from "arquero";
import { BAR_FIELDS, type Bars } from "./bars.js";
import { type Panel, requireSameAxes } from "./panel.js";
import { type ArqueroTable, type ParseOptions, parsePanel } from "./parse.js";

/** The panel in a wide or long Arquero table. `parsePrices` and `parseBars` also take tables. */
export function fromArquero(table: ArqueroTable, options: ParseOptions = {}): Panel {
  return parsePanel(table, options).panel;
}

/** A long table: date, symbol, and then value or the five fields of bars. NaN becomes null. Loads Arquero on first use. */
export async function toArquero(data: Panel | Bars): Promise<ColumnTable> {
  const panels =
    "close" in data ? BAR_FIELDS.map((field) => [field, data[field]] as const) : [["value", data] as const];
  const [[, axes]] = panels;
  const width = axes.symbols.length;
  const columns: Record<string, unknown[]> = {
    date: Array.from(axes.values, (_, cell) => axes.times[Math.floor(cell / width)]),
    symbol: Array.from(axes.values, (_, cell) => axes.symbols[cell % width]),
  };
  for (const [name, panel] of panels) {
    requireSameAxes("toArquero", axes, panel);
    columns[name] = Array.from(panel.values, (value) => (Number.isNaN(value) ? null : value));
  }
  const { table } = await import("arquero");
  return table(columns);
}
