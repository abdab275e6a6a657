import { mean, sum } from "@rankfolio/core";
import { type CalmarNumerator, type ReturnSummary, summarize } from "@rankfolio/metrics";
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
  options: { readonly calmarNumerator?: CalmarNumerator } = {},
): Performance {
  const { returns, turnover, weights, periodsPerYear } = result;
  return {
    ...summarize(returns, { ...options, periodsPerYear }),
    turnover: sum(turnover) / returns.length,
    grossExposure: weights.values.reduce((total, weight) => total + Math.abs(weight), 0) / returns.length,
    breakEvenBps: breakEvenBps(result),
  };
}

/** The cost at which a backtest's mean return would be zero; NaN if nothing was traded. */
export function breakEvenBps({ grossReturns, turnover }: BacktestResult): number {
  return (1e4 * sum(grossReturns)) / sum(turnover);
}

/** The mean of each figure over several runs, such as one strategy's seeds. */
export function meanPerformance(runs: readonly Performance[]): Performance {
  if (runs.length === 0) throw new RangeError("meanPerformance: give at least one run.");
  const means = { ...runs[0] };
  for (const figure of Object.keys(means) as (keyof Performance)[]) {
    means[figure] = mean(runs.map((run) => run[figure]));
  }
  return means;
}
