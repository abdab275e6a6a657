import { requireChoice, requireInteger } from "@rankfolio/core";
import { filterRows, mapColumns, type Panel } from "./panel.js";
import { isWeekend } from "./time.js";

/** A symbol counts as listed for this many rows after its last value: about a month of days. */
const ACTIVE_BARS = 21;

/** Carries each value into at most `maxGapBars` missing rows after it. Nothing is filled backwards. */
export function fillForward(panel: Panel, { maxGapBars = 5 }: { readonly maxGapBars?: number } = {}): Panel {
  if (maxGapBars !== Infinity) requireInteger("fillForward: maxGapBars", maxGapBars, 0);
  return mapColumns(panel, (series) => {
    let gap = 0;
    for (let row = 1; row < series.length; row++) {
      if (!Number.isNaN(series[row])) gap = 0;
      else if (++gap <= maxGapBars) series[row] = series[row - 1];
    }
    return series;
  });
}

/**
 * Keeps the rows on which the market was open: at least half of the active symbols, and at least two, have a value.
 * A symbol is active if it has a value on the row or in the 21 before it, so later rows never change the answer.
 */
export function tradingDays(panel: Panel, options: { readonly weekends: "drop" | "keep" }): Panel {
  requireChoice("tradingDays: weekends", options?.weekends, ["drop", "keep"]);
  const fewest = Math.min(2, panel.symbols.length);
  const rowsSinceQuote = new Float64Array(panel.symbols.length).fill(Infinity);
  return filterRows(panel, (values, time) => {
    if (options.weekends === "drop" && isWeekend(time)) return false;
    let quoted = 0;
    let active = 0;
    for (let column = 0; column < values.length; column++) {
      rowsSinceQuote[column] = Number.isNaN(values[column]) ? rowsSinceQuote[column] + 1 : 0;
      if (rowsSinceQuote[column] === 0) quoted++;
      if (rowsSinceQuote[column] <= ACTIVE_BARS) active++;
    }
    return quoted >= fewest && 2 * quoted >= active;
  });
}
