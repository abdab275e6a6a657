import type { PairedTest } from "./field.js";
import type { Findings, Wording } from "./findings.js";
import type { Probe } from "./futures.js";
import type { LookAhead } from "./look-ahead.js";
import { bounds, called, counted, figure, listed, percent } from "./phrases.js";
import { FEWEST_RETURNS, type StalePrice } from "./stale.js";
import { bestFirst, type StrategyFindings, type TopSources } from "./strategy.js";

export interface Answer {
  readonly question: string;
  readonly sentences: readonly string[];
}

type Sentences = readonly (string | false | undefined)[];

const MOST_DESCRIBED = 5;

export function answersTo(findings: Findings, wording: Wording): Answer[] {
  const answers: Record<string, Sentences> = {
    "Does it look ahead?": [...onLookAhead(findings.lookAhead), ...(wording.rerunNotes ?? [])],
    "Are some prices stale or smoothed?": onStalePrices(findings),
    "What is left a bar late, and after costs?": onFrictions(findings, wording),
    "Is it luck?": onLuck(findings),
  };
  return Object.entries(answers).map(([question, sentences]) => ({
    question,
    sentences: sentences.filter((sentence) => typeof sentence === "string"),
  }));
}

function onLookAhead({ status, reason, leaks, checked, unchecked, probes, failures }: LookAhead): Sentences {
  const failed =
    failures.length > 0 &&
    `${counted(failures.length, "rerun")} failed and did not count. With ${futureOf(failures[0])}: ${failures[0].error}`;
  if (status === "unknown") return [`Unknown: ${reason}.`, failed];
  if (status === "found") {
    const [{ stage, symbol, time, was, became, probe }, ...later] = leaks;
    return [
      `Yes. The first stage whose past changes is ${stage}: with ${futureOf(probe)}, ` +
        `its value for ${symbol} on ${time} went from ${valuesOf(was, became)}.`,
      later.length > 0 && `Also changed: ${listed(later.map((leak) => leak.stage))}.`,
      failed,
    ];
  }
  const after = (kind: string, isCut: boolean): string[] => {
    const times = probes.filter(({ alteredBars }) => (alteredBars === 0) === isCut).map((probe) => probe.after);
    return times.length > 0 ? [`${kind} after ${listed(times)}`] : [];
  };
  const groups = [...new Set(checked.map((name) => name.split(".")[0]))];
  return [
    `None found. In ${counted(probes.length, "rerun")}, with the data ` +
      `${[...after("altered", false), ...after("cut", true)].join(", and ")}, ` +
      `no earlier value changed in ${counted(checked.length, "stage")} (${listed(groups)}).`,
    unchecked.length > 0 && `No rerun gave a value to compare for ${listed(unchecked)}.`,
    failed,
  ];
}

function futureOf({ after, alteredBars }: Probe): string {
  return `the data ${alteredBars === 0 ? "cut" : "altered"} after ${after}`;
}

/** With as many digits as it takes to tell them apart. */
function valuesOf(was: number, became: number): string {
  const digits = [4, 8, 12].find((count) => was.toPrecision(count) !== became.toPrecision(count)) ?? 17;
  return [was, became]
    .map((value) => (Number.isNaN(value) ? "missing" : Number(value.toPrecision(digits))))
    .join(" to ");
}

function onStalePrices({ stale, staleSymbols, unjudgedSymbols, strategies }: Findings): Sentences {
  const unjudged =
    unjudgedSymbols.length > 0 && `Not judged, with fewer than ${FEWEST_RETURNS} returns: ${listed(unjudgedSymbols)}.`;
  if (stale.length === 0) {
    return [`None found${unjudged ? " among the symbols that could be judged" : ""}.`, unjudged];
  }
  const name = bestFirst(strategies, "published")[0];
  const { published } = strategies[name];
  const isAlone = Object.keys(strategies).length === 1;
  return [
    `Yes: ${listed(staleSymbols)}. Profit on such prices may be out of a trader's reach.`,
    ...stale.slice(0, MOST_DESCRIBED).map(describeStale),
    Number.isFinite(published.staleShare) &&
      `They give ${percent(published.staleShare)} of the published profit of ${called(name)}${isAlone ? "" : ", the best as published"}.`,
    unjudged,
  ];
}

function describeStale({ symbol, kind, sameBar, previousBar, autocorrelation, unchangedShare }: StalePrice): string {
  if (kind === "frozen") return `${symbol} is frozen: its price is unchanged on ${percent(unchangedShare)} of bars.`;
  if (kind === "smoothed") {
    return `${symbol} looks smoothed: its return correlates ${figure(autocorrelation)} with its own previous one.`;
  }
  return (
    `${symbol} is late: its return correlates ${figure(previousBar)} with the market's previous move, ` +
    `and ${figure(sameBar)} with that of the same bar.`
  );
}

/** The best on paper is the one whose shrinking matters, and the best in practice the one that could be traded. */
function onFrictions({ strategies, best, benchmark }: Findings, wording: Wording): Sentences {
  const [onPaper = best] = bestFirst(strategies, "published").filter((name) => name !== benchmark);
  return [...new Set([onPaper, best])].flatMap((name) => frictionsOf(name, strategies[name], wording));
}

function frictionsOf(
  name: string,
  findings: StrategyFindings,
  { delay = "a bar late", costs = "costs" }: Wording,
): Sentences {
  const { published, tradable, lateSharpe, breakEvenBps } = findings;
  if (Number.isNaN(tradable.sharpe.estimate)) return [`The tradable returns of ${called(name)} do not vary.`];
  const profitable = Number.isFinite(tradable.topYears.share);
  const { topSymbols, topYears } = profitable ? tradable : published;
  const sources = [sourcesOf(topSymbols, "assets"), sourcesOf(topYears, "years")].filter(Boolean);
  return [
    `The Sharpe ratio of ${called(name)} is ${figure(published.sharpe.estimate)} as published, ` +
      `${figure(lateSharpe)} traded ${delay}, and ${figure(tradable.sharpe.estimate)} after ${costs}.`,
    breakEvenBps > 0 && `It breaks even at a cost of ${figure(breakEvenBps, 1)} bp a trade.`,
    breakEvenBps <= 0 && "It has no break-even cost: it loses even when trading is free.",
    sources.length > 0 && `Of its ${profitable ? "tradable" : "published"} profit, ${sources.join(", and ")}.`,
    sources.length > 0 && Math.max(topSymbols.share, topYears.share) > 1 && "Above 100%, the rest lost money together.",
  ];
}

function sourcesOf({ names, outOf, share }: TopSources, noun: string): string | false {
  return (
    outOf > names.length &&
    Number.isFinite(share) &&
    `${percent(share)} comes from ${names.length} of ${outOf} ${noun} (${listed(names)})`
  );
}

function onLuck({ strategies, best, comparisons, trials, overfitting }: Findings): Sentences {
  const { sharpe, sharpeBySeed, deflated } = strategies[best].tradable;
  const count = Object.keys(strategies).length;
  const parts = trials.other > 0 ? ` (${counted(trials.backtests, "backtest")} and ${trials.other} more)` : "";
  return [
    Number.isFinite(sharpe.low)
      ? `A block bootstrap puts the tradable Sharpe ratio of ${called(best)} at ${bounds(sharpe)}, with 95% confidence.`
      : `The returns of ${called(best)} are too few, or vary too little, for a bootstrap interval.`,
    sharpeBySeed.length > 1
      ? `Over ${sharpeBySeed.length} seeds it runs from ${figure(Math.min(...sharpeBySeed))} to ${figure(Math.max(...sharpeBySeed))}.`
      : "It was run with one seed, so any spread over seeds is unmeasured.",
    Number.isFinite(deflated.probability) &&
      `Counting ${counted(trials.total, "trial")}${parts}, luck alone would give a best Sharpe ratio of ` +
        `${figure(deflated.threshold)}. The deflated Sharpe ratio, the confidence of being above that, ` +
        `is ${percent(deflated.probability)}; 95% passes.`,
    ...comparisons.filter(({ low }) => Number.isFinite(low)).map(describePair),
    overfitting &&
      `The probability of backtest overfitting is ${percent(overfitting.probability)}: the share of ` +
        `${overfitting.splits} purged splits of the test in which the best of the ${count} strategies on one half ` +
        "is below their median on the other.",
    !overfitting && `The probability of backtest overfitting needs ${count > 1 ? "a longer test" : "two strategies"}.`,
  ];
}

function describePair(test: PairedTest): string {
  const { first, second, estimate, pValue } = test;
  return (
    `Paired, ${first} less ${second} is ${figure(estimate)} (${bounds(test)}, ` +
    `p ${pValue < 0.001 ? "< 0.001" : `= ${figure(pValue, 3)}`}).`
  );
}
