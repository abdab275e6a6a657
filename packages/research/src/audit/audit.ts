import { reportProgress, requireChoice, requireInteger, subtask } from "@rankfolio/core";
import type { Panel } from "@rankfolio/data";
import { type Answer, answersTo } from "./answers.js";
import { overfittingAmong, pairedTest } from "./field.js";
import type { Findings, Wording } from "./findings.js";
import { findLookAhead, type LookAheadOptions } from "./look-ahead.js";
import { counted } from "./phrases.js";
import { type AuditTrading, type RunsByStrategy, type TestedRun, tradeStages } from "./runs.js";
import { type AuditData, panelsOf, type Stages } from "./stages.js";
import { findStalePrices } from "./stale.js";
import { auditStrategy, bestFirst, type StrategyFindings } from "./strategy.js";
import { type Verdict, verdictOn } from "./verdict.js";

export interface AuditOptions<Data extends AuditData> extends Omit<LookAheadOptions<Data>, "seed">, Wording {
  /** What is traded. Default: the data, or its panel `prices` or `close`. */
  readonly prices?: Panel;
  /** The options with which `backtest` trades the pipeline's `weights`. Give either these or `runs`. */
  readonly trading?: AuditTrading;
  /** Backtests that are already made, by strategy. The pipeline then serves the look-ahead check alone. */
  readonly runs?: RunsByStrategy;
  /** With `trading`, the pipeline runs once for each. The reruns use the first. Default [0]. */
  readonly seeds?: readonly number[];
  /** The variants tried besides those backtested here: search trials, and ideas that you dropped. Default 0. */
  readonly otherTrials?: number;
  /** A strategy that the best of the others must beat, such as buy-and-hold. */
  readonly benchmark?: string;
  /** Strategies to compare, besides the best with the next best and with the benchmark. */
  readonly pairs?: readonly (readonly [string, string])[];
  /** The gap between the halves of an overfitting split: about the holding period. Default 5. */
  readonly purgeBars?: number;
}

export interface AuditSummary extends Findings {
  readonly verdict: Verdict;
  readonly answers: readonly Answer[];
}

export interface Audit extends AuditSummary {
  /** What the findings rest on, for the report. `JSON.stringify` leaves it out. */
  readonly evidence: {
    readonly data: Readonly<Record<string, Panel>>;
    readonly prices: Panel;
    readonly runs: RunsByStrategy;
  };
  toJSON(): AuditSummary;
}

/** Asks of any pipeline whether it looks ahead, trades stale prices, survives delay and costs, and beats luck. */
export async function audit<Data extends AuditData>(options: AuditOptions<Data>): Promise<Audit> {
  const { seeds = [0], otherTrials = 0, purgeBars = 5, benchmark, pairs = [] } = options;
  const data = panelsOf(options.data);
  const prices = options.prices ?? data.prices ?? data.close;
  if (!prices) throw new TypeError("audit: the data has no panel named prices or close. Give prices.");
  requireInteger("audit: the number of seeds", seeds.length, 1);
  requireInteger("audit: otherTrials", otherTrials, 0);
  requireInteger("audit: purgeBars", purgeBars, 0);
  const { runs, stages } = await testedRuns(options, prices, seeds);
  const names = Object.keys(runs);
  requireInteger("audit: the number of strategies", names.length, 1);
  for (const name of names) requireInteger(`audit: the number of runs of ${name}`, runs[name].length, 1);
  if (benchmark !== undefined) requireChoice("audit: benchmark", benchmark, names);
  for (const pair of pairs) for (const name of pair) requireChoice("audit: each of pairs", name, names);

  const lookAhead = await findLookAhead({ ...options, ...subtask(options, 0.2, 0.9), stages, seed: seeds[0] });
  const { stale, tooShort } = findStalePrices(prices);
  const staleSymbols = stale.map(({ symbol }) => symbol);
  const backtests = Object.values(runs).flat().length;
  const trials = { backtests, other: otherTrials, total: backtests + otherTrials };
  const audited = new Map<string, StrategyFindings>();
  for (const name of names) {
    await reportProgress(options, 0.9 + (0.1 * audited.size) / names.length, "resampling");
    audited.set(name, auditStrategy(runs[name], { prices, trials: trials.total, staleSymbols }));
  }
  const strategies = Object.fromEntries(audited);
  const [best = names[0], next] = bestFirst(strategies, "tradable").filter((name) => name !== benchmark);
  const rivals = [benchmark, next].flatMap((name) => (name === undefined ? [] : [[best, name] as const]));
  const compared = [...rivals, ...pairs].filter(
    ([first, second], index, all) =>
      first !== second && all.findIndex((pair) => pair.includes(first) && pair.includes(second)) === index,
  );

  const findings: Findings = {
    lookAhead,
    staleSymbols,
    stale,
    unjudgedSymbols: tooShort,
    strategies,
    best,
    benchmark,
    comparisons: compared.map(([first, second]) => pairedTest(runs, first, second)),
    trials,
    overfitting: overfittingAmong(runs, purgeBars),
  };
  const wording = { ...wordingOf(options.trading), ...options };
  const summary = { verdict: verdictOn(findings, wording), answers: answersTo(findings, wording), ...findings };
  await reportProgress(options, 1, "done");
  return { ...summary, evidence: { data, prices, runs }, toJSON: () => summary };
}

async function testedRuns<Data extends AuditData>(
  options: AuditOptions<Data>,
  prices: Panel,
  seeds: readonly number[],
): Promise<{ runs: RunsByStrategy; stages?: Stages }> {
  const { data, pipeline, trading, runs, signal } = options;
  if (runs && !trading) return { runs, stages: options.stages };
  if (runs || !trading) {
    throw new TypeError("audit: give either trading, such as { costBps: 2 }, or the runs of finished backtests.");
  }
  requireInteger("audit: trading.delayBars", trading.delayBars ?? 1, 1);
  const byName = new Map<string, TestedRun[]>();
  let first = options.stages;
  for (const [index, seed] of seeds.entries()) {
    await reportProgress(options, (0.2 * index) / seeds.length, `seed ${seed}`);
    const stages = (index === 0 && first) || (await pipeline(data, { seed, signal }));
    first ??= stages;
    for (const [name, run] of Object.entries(tradeStages(stages, prices, trading, seed))) {
      byName.set(name, [...(byName.get(name) ?? []), run]);
    }
  }
  return { runs: Object.fromEntries(byName), stages: first };
}

function wordingOf(trading?: AuditTrading): Wording {
  if (!trading) return {};
  const { costBps, spreadBps, impact, delayBars = 1 } = trading;
  return {
    delay: delayBars === 1 ? "a bar late" : `${counted(delayBars, "bar")} late`,
    costs: typeof costBps === "number" && !spreadBps && !impact ? `${costBps} bp a trade` : "costs",
  };
}
