import { type ReturnSummary, summarize } from "@rankfolio/metrics";
import type { BacktestResult } from "./backtest.js";

export interface Performance extends ReturnSummary {
  /** The mean value traded in a bar, over capital. */
  readonly turnover: number;
  /** The mean sum of absolute weights. */
  readonly grossExposure: number;
  /** The cost at which the mean return would be zero; NaN if nothing was traded. */
  readonly breakEvenBps: number;
}

/** The return statistics of a backtest, with how much it traded and what cost it could bear. */
export function summarizeBacktest(
  result: BacktestResult,
  options: { readonly calmarNumerator?: "cagr" | "mean" } = {},
): Performance {
  const { returns, grossReturns, turnover, weights, periodsPerYear } = result;
  const sum = (values: Float64Array): number => values.reduce((total, value) => total + value, 0);
  return {
    ...summarize(returns, { ...options, periodsPerYear }),
    turnover: sum(turnover) / returns.length,
    grossExposure: weights.values.reduce((total, weight) => total + Math.abs(weight), 0) / returns.length,
    breakEvenBps: (1e4 * sum(grossReturns)) / sum(turnover),
  };
}

/** The mean of each figure over several runs, such as one strategy's seeds. */
export function meanPerformance(runs: readonly Performance[]): Performance {
  if (runs.length === 0) throw new RangeError("meanPerformance: give at least one run.");
  const mean = { ...runs[0] };
  for (const figure of Object.keys(mean) as (keyof Performance)[]) {
    mean[figure] = runs.reduce((total, run) => total + run[figure], 0) / runs.length;
  }
  return mean;
}
