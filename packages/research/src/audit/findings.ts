import type { Overfitting } from "@rankfolio/metrics";
import type { PairedTest } from "./field.js";
import type { LookAhead } from "./look-ahead.js";
import type { StalePrice } from "./stale.js";
import type { StrategyFindings } from "./strategy.js";

/** The audit's figures. Plain data. */
export interface Findings {
  readonly lookAhead: LookAhead;
  /** The symbols whose prices are late, smoothed or frozen. */
  readonly staleSymbols: readonly string[];
  readonly stale: readonly StalePrice[];
  /** The symbols with too little history to judge. */
  readonly unjudgedSymbols: readonly string[];
  readonly strategies: Readonly<Record<string, StrategyFindings>>;
  /** The strategy with the highest tradable Sharpe ratio, the benchmark aside. The sentences are about it. */
  readonly best: string;
  readonly benchmark?: string;
  readonly comparisons: readonly PairedTest[];
  /** The deflated Sharpe ratios count `total`: one for each backtested strategy and seed, and the others. */
  readonly trials: { readonly backtests: number; readonly other: number; readonly total: number };
  readonly overfitting?: Overfitting;
}

/** What only the caller knows, for the sentences. */
export interface Wording {
  /** Completes "traded …", such as "a bar late". */
  readonly delay?: string;
  /** Completes "after …", such as "2 bp a trade". */
  readonly costs?: string;
  /** Says what the pipeline's reruns did and did not repeat. */
  readonly rerunNotes?: readonly string[];
}
