import type { Findings, Wording } from "./findings.js";
import { bounds, called, counted, figure, listed, percent } from "./phrases.js";
import { bestFirst } from "./strategy.js";

export interface Verdict {
  /** The first that applies. "holds" is what remains when the audit has no objection. */
  readonly level: "looks-ahead" | "loses" | "unproven" | "holds";
  readonly headline: string;
  readonly reasons: readonly string[];
}

const CONFIDENCE = 0.95;
const MOST_FROM_STALE = 0.5;

export function verdictOn(findings: Findings, { delay = "a bar late", costs = "costs" }: Wording): Verdict {
  const { lookAhead, strategies, best, benchmark, staleSymbols } = findings;
  if (lookAhead.status === "found") {
    const reasons = [`The past of ${lookAhead.leaks[0].stage} changes with the future, so no figure can be trusted.`];
    return { level: "looks-ahead", headline: "The pipeline looks ahead.", reasons };
  }
  const { published, tradable } = strategies[best];
  const rivals = Object.keys(strategies).filter((name) => name !== benchmark).length;
  const subject =
    rivals > 1 ? `The best of ${rivals}, ${best}, has a Sharpe ratio of` : `The Sharpe ratio of ${called(best)} is`;
  const summary = Number.isFinite(tradable.sharpe.estimate)
    ? `${subject} ${figure(tradable.sharpe.estimate)} traded ${delay} and after ${costs}, ` +
      `against ${figure(published.sharpe.estimate)} as published.`
    : `The returns of ${called(best)} do not vary, so it has no Sharpe ratio.`;
  const stale = staleSymbols.length > 0 ? [`Stale prices: ${listed(staleSymbols)}.`] : [];
  if (!(tradable.sharpe.estimate > 0)) {
    const headline =
      benchmark === undefined || benchmark === best
        ? "No strategy pays on tradable terms."
        : `No strategy pays on tradable terms, ${benchmark} aside.`;
    return { level: "loses", headline, reasons: [summary, ...shrinkage(findings), ...stale] };
  }
  const doubts = doubtsAbout(findings);
  if (doubts.length > 0) {
    return {
      level: "unproven",
      headline: "There is a profit, but no proof of skill.",
      reasons: [summary, ...doubts, ...stale],
    };
  }
  const passed = `No look-ahead was found, and luck is an unlikely cause after ${counted(findings.trials.total, "trial")}.`;
  return { level: "holds", headline: "The result holds up.", reasons: [summary, passed, ...stale] };
}

/** What became of the strategy that a paper would have led with. */
function shrinkage({ strategies, best }: Findings): string[] {
  const [name] = bestFirst(strategies, "published");
  const [before, after] = [strategies[name].published, strategies[name].tradable].map(({ sharpe }) => sharpe.estimate);
  return name !== best && before > after
    ? [`The best as published, ${name}, falls from ${figure(before)} to ${figure(after)}.`]
    : [];
}

function doubtsAbout({ lookAhead, strategies, best, benchmark, comparisons, trials }: Findings): string[] {
  const { sharpe, deflated, staleShare } = strategies[best].tradable;
  const lead = comparisons.find(({ first, second }) => first === best && second === benchmark);
  return [
    lookAhead.status === "unknown" && "Look-ahead could not be checked.",
    best === benchmark && "It is the benchmark, and claims no skill.",
    Number.isNaN(sharpe.low) && "The test is too short for an interval.",
    sharpe.low <= 0 && `Its 95% interval, ${bounds(sharpe)}, includes zero.`,
    !(deflated.probability >= CONFIDENCE) &&
      `After ${counted(trials.total, "trial")} its deflated Sharpe ratio is ${percent(deflated.probability)}, below 95%.`,
    lead && !(lead.low > 0) && `It is not clearly ahead of ${benchmark}: the difference is ${figure(lead.estimate)}.`,
    staleShare > MOST_FROM_STALE && `${percent(staleShare)} of its profit comes from stale prices.`,
  ].filter((doubt) => typeof doubt === "string");
}
