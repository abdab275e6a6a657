import { requireSameAxes, rowOf } from "@rankfolio/data";
import { alpha, beta, informationRatio, totalReturn, volatility } from "@rankfolio/metrics";
import type { BacktestResult } from "./backtest.js";
import type { Attribution } from "./simulate.js";

/** Each symbol's profit as a fraction of the starting capital. They add up to the total return. */
export function contributionBySymbol({
  contributions,
  returns,
}: BacktestResult & Pick<Attribution, "contributions">): Record<string, number> {
  const totals = new Float64Array(contributions.symbols.length);
  let growth = 1;
  returns.forEach((gain, step) => {
    rowOf(contributions, step).forEach((share, column) => {
      totals[column] += growth * share;
    });
    growth *= 1 + gain;
  });
  return Object.fromEntries(contributions.symbols.map((symbol, column) => [symbol, totals[column]]));
}

/** Annualised, except for `beta` and `excessTotalReturn`. */
export interface RelativePerformance {
  readonly alpha: number;
  readonly beta: number;
  readonly informationRatio: number;
  /** The volatility of the lead over the benchmark. */
  readonly trackingError: number;
  /** The strategy's total return less the benchmark's. */
  readonly excessTotalReturn: number;
}

/** Compares a result with a benchmark, such as another backtest, over the result's rows. The benchmark must cover them. */
export function compareWithBenchmark(
  result: BacktestResult,
  benchmark: Pick<BacktestResult, "times" | "returns">,
): RelativePerformance {
  const { times, returns, periodsPerYear } = result;
  const start = Math.max(0, benchmark.times.indexOf(times[0]));
  const covered = benchmark.times.slice(start, start + times.length);
  requireSameAxes("compareWithBenchmark", { times, symbols: [] }, { times: covered, symbols: [] });
  const theirs = benchmark.returns.slice(start, start + times.length);
  return {
    alpha: alpha(returns, theirs, { periodsPerYear }),
    beta: beta(returns, theirs),
    informationRatio: informationRatio(returns, theirs, { periodsPerYear }),
    trackingError: volatility(
      returns.map((gain, step) => gain - theirs[step]),
      { periodsPerYear },
    ),
    excessTotalReturn: totalReturn(returns) - totalReturn(theirs),
  };
}
