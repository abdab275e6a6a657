import { type BacktestResult, breakEvenBps } from "@rankfolio/backtest";
import { mean } from "@rankfolio/core";
import type { Panel } from "@rankfolio/data";
import { type DeflatedSharpe, deflatedSharpe, type Interval, sharpe, sharpeInterval } from "@rankfolio/metrics";
import { profitOf, shareOf } from "./profit.js";
import type { Protocol, TestedRun } from "./runs.js";

/** The few sources that gave the most, and their share of the profit: above 1 if the rest lost, NaN if all did. */
export interface TopSources {
  readonly names: readonly string[];
  readonly outOf: number;
  readonly share: number;
}

export interface ProtocolFindings {
  /** The mean over the seeds, with its 95% block-bootstrap interval. */
  readonly sharpe: Interval;
  readonly sharpeBySeed: readonly number[];
  readonly deflated: DeflatedSharpe;
  readonly topSymbols: TopSources;
  readonly topYears: TopSources;
  /** The stale symbols' share of the profit. */
  readonly staleShare: number;
}

export interface StrategyFindings extends Readonly<Record<Protocol, ProtocolFindings>> {
  /** The tradable Sharpe ratio before the costs of trading. */
  readonly lateSharpe: number;
  /** The cost at which the tradable mean return would be zero. Below 0, it loses even when trading is free. */
  readonly breakEvenBps: number;
}

interface Context {
  readonly prices: Panel;
  readonly trials: number;
  readonly staleSymbols: readonly string[];
}

const [TOP_SYMBOLS, TOP_YEARS] = [3, 2];

export function auditStrategy(runs: readonly TestedRun[], context: Context): StrategyFindings {
  const tradable = runs.map((run) => run.tradable);
  return {
    published: auditResults(
      runs.map((run) => run.published),
      context,
    ),
    tradable: auditResults(tradable, context),
    lateSharpe: mean(tradable.map(({ grossReturns, periodsPerYear }) => sharpe(grossReturns, { periodsPerYear }))),
    breakEvenBps: mean(tradable.map(breakEvenBps)),
  };
}

/** The strategies' names, by their Sharpe ratio. Those without one come last. */
export function bestFirst(strategies: Readonly<Record<string, StrategyFindings>>, protocol: Protocol): string[] {
  const ratio = (name: string): number => {
    const { estimate } = strategies[name][protocol].sharpe;
    return Number.isNaN(estimate) ? -Number.MAX_VALUE : estimate;
  };
  return Object.keys(strategies).sort((a, b) => ratio(b) - ratio(a));
}

function auditResults(results: readonly BacktestResult[], { prices, trials, staleSymbols }: Context): ProtocolFindings {
  const { periodsPerYear } = results[0];
  const returns = results.map((result) => result.returns);
  const deflated = returns.map((series) => deflatedSharpe(series, { periodsPerYear, trials }));
  const profit = profitOf(results, prices);
  const top = (sources: typeof profit.byYear, count: number): TopSources => {
    const best = sources.slice(0, count);
    return { names: best.map(({ name }) => name), outOf: sources.length, share: shareOf(best, profit) };
  };
  const stale = profit.bySymbol.filter(({ name }) => staleSymbols.includes(name));
  return {
    sharpe: sharpeInterval(returns, { periodsPerYear }),
    sharpeBySeed: returns.map((series) => sharpe(series, { periodsPerYear })),
    deflated: { threshold: deflated[0].threshold, probability: mean(deflated.map(({ probability }) => probability)) },
    topSymbols: top(profit.bySymbol, TOP_SYMBOLS),
    topYears: top(profit.byYear, TOP_YEARS),
    staleShare: shareOf(stale, profit),
  };
}
