import { type RowRange, requireInteger, requirePositive } from "@rankfolio/core";
import { type Panel, type Period, periodsPerYear, requireSameAxes, rowOf, rowsIn } from "@rankfolio/data";
import { type Delisting, lag, settleDelistings } from "@rankfolio/features";
import { type CostOptions, costModel } from "./costs.js";
import { isDecision } from "./orders.js";
import { type Attribution, type Ledger, simulate } from "./simulate.js";
import type { Sizing } from "./sizing.js";

/**
 * `from` and `to` bound the rows traded, and decisions before `from` are ignored. By default trading starts at the
 * first decision, and the last is held for as long as the longest before it, or to the end if it is the only one.
 */
export interface BacktestOptions extends Period, CostOptions {
  readonly prices: Panel;
  /** Target fractions of capital, on the row where they were decided. NaN is 0; a whole row of NaN is no decision. */
  readonly weights: Panel;
  /** Rows between a decision and its trade. Default 1. With 0 the trade is at the very price that gave the signal. */
  readonly delayBars?: number;
  /** Applied in order, after the delay. */
  readonly sizing?: readonly Sizing[];
  readonly delistings?: readonly Delisting[];
  /**
   * A held asset with no price is frozen for this many rows, then closed out at its last price. Default 5; a year's
   * rows when `delistings` is given, so that the halt before a failure is no way out of it.
   */
  readonly maxGapBars?: number;
  /** By default it follows from the calendar. */
  readonly periodsPerYear?: number;
}

export interface BacktestResult extends Ledger {
  /** The rows traded. */
  readonly times: readonly string[];
  readonly periodsPerYear: number;
}

/** Turns target weights into the returns of trading them, a bar late and after costs. */
export function backtest(options: BacktestOptions): BacktestResult & Attribution {
  const { prices, weights, delistings, delayBars = 1, sizing = [] } = options;
  requireSameAxes("backtest", prices, weights);
  requireInteger("backtest: delayBars", delayBars, 0);
  refuseCell(prices, "prices must be finite and above 0", (price) => price <= 0 || price === Infinity);
  const costs = costModel(prices, options);
  const rows = tradingRows(weights, options);
  const periods = options.periodsPerYear ?? periodsPerYear(prices.times);
  requirePositive("backtest: periodsPerYear", periods);
  const { maxGapBars = delistings ? Math.ceil(periods) : 5 } = options;
  if (maxGapBars !== Infinity) requireInteger("backtest: maxGapBars", maxGapBars, 0);
  const market = { ...settleDelistings(prices, delistings), rows, maxGapBars, periodsPerYear: periods };

  const delayed = lag(weights, delayBars);
  delayed.values.fill(NaN, 0, (rows.start + delayBars) * weights.symbols.length);
  const targets = sizing.reduce((sized, resize) => resize(sized, market), delayed);
  requireSameAxes("backtest: sizing", prices, targets);
  refuseCell(targets, "weights must be finite", (weight) => Math.abs(weight) === Infinity);
  const ledger = simulate(targets, market, costs);
  return { ...ledger, times: ledger.weights.times, periodsPerYear: periods };
}

function tradingRows(weights: Panel, period: Period): RowRange {
  const bounds = rowsIn(weights.times, period);
  const decisions: number[] = [];
  for (let row = bounds.start; row < bounds.end; row++) if (isDecision(rowOf(weights, row))) decisions.push(row);
  const longestHold = decisions.slice(1).reduce((longest, row, index) => Math.max(longest, row - decisions[index]), 0);
  const lastHeld =
    period.to === undefined && longestHold > 0 ? decisions[decisions.length - 1] + longestHold : bounds.end;
  const start = period.from === undefined ? decisions[0] : bounds.start;
  const end = Math.min(lastHeld, weights.times.length - 1);
  if (decisions[0] < end) return { start, end };
  throw new RangeError("backtest: there is nothing to trade. No row in the period has weights and a later price.");
}

function refuseCell({ times, symbols, values }: Panel, rule: string, isBad: (value: number) => boolean): void {
  const cell = values.findIndex(isBad);
  if (cell < 0) return;
  const where = `${symbols[cell % symbols.length]} on ${times[Math.floor(cell / symbols.length)]}`;
  throw new RangeError(`backtest: ${rule}, but ${where} is ${values[cell]}.`);
}
