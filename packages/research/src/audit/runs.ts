import { type BacktestOptions, type BacktestResult, backtest } from "@rankfolio/backtest";
import type { Panel } from "@rankfolio/data";
import { isPanel, type Stages } from "./stages.js";

/** "published" trades at the price that gave the signal, free. "tradable" trades later, and pays. */
export type Protocol = "published" | "tradable";

export const PROTOCOLS: readonly Protocol[] = ["published", "tradable"];

/** One strategy with one seed, backtested both ways over the same rows. */
export interface TestedRun extends Readonly<Record<Protocol, BacktestResult>> {
  readonly seed: number;
  /** On the axes of the prices. The report draws deciles and ICs from them. */
  readonly scores?: Panel;
}

export type RunsByStrategy = Readonly<Record<string, readonly TestedRun[]>>;

/** How `backtest` trades the pipeline's weights, on tradable terms. */
export type AuditTrading = Omit<BacktestOptions, "prices" | "weights">;

export const LONE_NAME = "strategy";

/** Backtests the stage `weights`: one panel, or one for each strategy by name. */
export function tradeStages(
  stages: Stages,
  prices: Panel,
  trading: AuditTrading,
  seed: number,
): Record<string, TestedRun> {
  const weightsByName = Object.entries(
    isPanel(stages?.weights) ? { [LONE_NAME]: stages.weights } : { ...stages?.weights },
  );
  if (weightsByName.length === 0 || !weightsByName.every(([, weights]) => isPanel(weights))) {
    throw new TypeError("audit: the pipeline must return `weights`: a panel, or a panel for each strategy by name.");
  }
  const { from, to, sizing, delistings, maxGapBars, periodsPerYear } = trading;
  const free = { from, to, sizing, delistings, maxGapBars, periodsPerYear, delayBars: 0, costBps: 0 };
  const runs = (weightsByName as [string, Panel][]).map(([name, weights]) => {
    const scores = isPanel(stages.scores) ? stages.scores : (stages.scores as Stages | undefined)?.[name];
    const published = backtest({ ...free, prices, weights });
    const tradable = backtest({ ...trading, prices, weights });
    return [name, { seed, published, tradable, scores: isPanel(scores) ? scores : undefined }];
  });
  return Object.fromEntries(runs);
}

/** The returns of each result on the times that all of them share. */
export function sharedReturns(results: readonly BacktestResult[]): Float64Array[] {
  const counts = new Map<string, number>();
  for (const { times } of results) for (const time of times) counts.set(time, (counts.get(time) ?? 0) + 1);
  return results.map(({ times, returns }) => returns.filter((_, step) => counts.get(times[step]) === results.length));
}
