import { meanSeries } from "@rankfolio/core";
import { compareSharpe, type Interval, type Overfitting, overfittingProbability } from "@rankfolio/metrics";
import { type RunsByStrategy, sharedReturns } from "./runs.js";

/** The first strategy's tradable Sharpe ratio less the second's, over the rows that they share. */
export interface PairedTest extends Interval {
  readonly first: string;
  readonly second: string;
}

const OVERFITTING_GROUPS = 12;

export function pairedTest(runs: RunsByStrategy, first: string, second: string): PairedTest {
  const results = [...runs[first], ...runs[second]].map((run) => run.tradable);
  const returns = sharedReturns(results);
  const { length } = runs[first];
  const { periodsPerYear } = results[0];
  return { first, second, ...compareSharpe(returns.slice(0, length), returns.slice(length), { periodsPerYear }) };
}

/** Among the strategies, each as the mean of its seeds' tradable returns. Nothing for one strategy, or a short test. */
export function overfittingAmong(runs: RunsByStrategy, purgeBars: number): Overfitting | undefined {
  const strategies = Object.values(runs);
  const returns = sharedReturns(strategies.flat().map((run) => run.tradable));
  if (strategies.length < 2 || returns[0].length < OVERFITTING_GROUPS * (2 * purgeBars + 2)) return undefined;
  const candidates = strategies.map(({ length }) => meanSeries(returns.splice(0, length)));
  return overfittingProbability(candidates, { groups: OVERFITTING_GROUPS, purgeBars });
}
