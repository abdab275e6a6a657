import { csvTable } from "./read/csv.js";
import type { ReadOptions } from "./read/options.js";
import {
  type BarsReading,
  barsReader,
  type PanelReading,
  type PricesReading,
  panelReader,
  pricesReader,
  type Reader,
} from "./read/readings.js";
import { type Table, typedTable } from "./read/table.js";

/** The part of an Arquero table that is read. */
export interface ArqueroTable {
  columnNames(): string[];
  numRows(): number;
  getter(name: string): (row: number) => unknown;
}

export interface ParseOptions extends Omit<ReadOptions, "encoding"> {
  /** Stands for the file's name: it heads messages, and is the symbol of an asset that has no other. */
  readonly name?: string;
}

/** Positive closes, adjusted where the data allows, from CSV text or an Arquero table in any known layout. */
export function parsePrices(source: string | ArqueroTable, options: ParseOptions = {}): PricesReading {
  return parseWith(pricesReader(options), source, options);
}

/** As `parsePrices`, with open, high, low and volume. */
export function parseBars(source: string | ArqueroTable, options: ParseOptions = {}): BarsReading {
  return parseWith(barsReader(options), source, options);
}

/** Values of any sign, such as interest rates or scores. */
export function parsePanel(source: string | ArqueroTable, options: ParseOptions = {}): PanelReading {
  return parseWith(panelReader(options), source, options);
}

function parseWith<Reading>(
  reader: Reader<Reading>,
  source: string | ArqueroTable,
  { name = "data" }: ParseOptions,
): Reading {
  reader.add(typeof source === "string" ? csvTable(name, source) : arqueroTable(name, source));
  return reader.finish(name);
}

function arqueroTable(name: string, table: ArqueroTable): Table {
  const header = table.columnNames();
  const getters = header.map((column) => table.getter(column));
  return typedTable(name, header, table.numRows(), (row, column) => getters[column](row));
}
