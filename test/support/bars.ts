import type { Bars, Panel } from "@rankfolio/data";
import { table, timesFrom } from "./panels.js";

type Rows = number[][];

/** Bars for the symbols A, B, … on consecutive days from 2024-01-01. Fields left out follow from the closes. */
export function barsOf(close: Rows, fields: { open?: Rows; high?: Rows; low?: Rows; volume?: Rows } = {}): Bars {
  const { open = close } = fields;
  const derived = (value: (open: number, close: number) => number) =>
    close.map((prices, row) => prices.map((price, column) => value(open[row][column], price)));
  const {
    high = derived(Math.max),
    low = derived(Math.min),
    volume = derived((_, price) => price * 0 + 1000),
  } = fields;
  const panel = (rows: Rows) => table(rows, timesFrom("2024-01-01", close.length));
  return { open: panel(open), high: panel(high), low: panel(low), close: panel(close), volume: panel(volume) };
}

export function mapBars(bars: Bars, transform: (panel: Panel, field: keyof Bars) => Panel): Bars {
  const field = (name: keyof Bars) => transform(bars[name], name);
  return {
    open: field("open"),
    high: field("high"),
    low: field("low"),
    close: field("close"),
    volume: field("volume"),
  };
}

/** A copy with each value replaced. */
export function editBars(
  bars: Bars,
  edit: (value: number, at: { row: number; column: number; field: keyof Bars }) => number,
): Bars {
  const width = bars.close.symbols.length;
  return mapBars(bars, (panel, field) => ({
    ...panel,
    values: panel.values.map((value, cell) =>
      edit(value, { row: Math.floor(cell / width), column: cell % width, field }),
    ),
  }));
}
