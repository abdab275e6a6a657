import { requireInteger, requireNumber, requirePositive } from "@rankfolio/core";
import { emptyPanel, mapCells, type Panel, periodsPerYear, zipCells } from "@rankfolio/data";
import { type EwmOptions, ewmDeviation } from "./ewm.js";
import { skippingGaps } from "./gaps.js";

/** Each value as it was `bars` rows earlier. */
export function lag(panel: Panel, bars: number): Panel {
  requireInteger("lag: bars", bars, 0);
  const result = emptyPanel(panel);
  const shift = Math.min(bars * panel.symbols.length, panel.values.length);
  result.values.set(panel.values.subarray(0, panel.values.length - shift), shift);
  return result;
}

/** The simple return over the latest `bars` rows. */
export function percentChange(prices: Panel, bars: number = 1): Panel {
  requireInteger("percentChange: bars", bars, 1);
  return zipCells(prices, lag(prices, bars), (price, earlier) => price / earlier - 1);
}

export interface VolatilityOptions extends Partial<EwmOptions> {
  /** The least volatility, as a fraction a year. It caps the leverage on a pegged rate. Default 0.01. */
  readonly annualFloor?: number;
  /** Converts the floor to one bar. By default it follows from the panel's calendar. */
  readonly periodsPerYear?: number;
}

/** The weighted deviation of one-bar returns, per bar. By default the span is 63 rows, and 21 returns are needed. */
export function ewmVolatility(prices: Panel, options: VolatilityOptions = {}): Panel {
  const { spanBars = 63, minBars = 21, annualFloor = 0.01 } = options;
  requireNumber("ewmVolatility: annualFloor", annualFloor, 0);
  const periods = options.periodsPerYear ?? periodsPerYear(prices.times);
  requirePositive("ewmVolatility: periodsPerYear", periods);
  const floor = annualFloor / Math.sqrt(periods);
  const deviation = skippingGaps(prices, (own) => ewmDeviation(percentChange(own), { spanBars, minBars }));
  return mapCells(deviation, (value) => Math.max(value, floor));
}

/** The return over a symbol's latest `bars` prices, in units of the volatility expected over that many rows. */
export function normalizedReturn(prices: Panel, volatility: Panel, bars: number): Panel {
  const returns = skippingGaps(prices, (own) => percentChange(own, bars));
  return zipCells(returns, volatility, (change, perBar) => inVolatilityUnits(change, perBar, bars));
}

export function inVolatilityUnits(change: number, perBar: number, bars: number): number {
  return perBar > 0 ? change / (perBar * Math.sqrt(bars)) : NaN;
}
