import type { TaskOptions } from "@rankfolio/core";
import type { Labels } from "@rankfolio/features";
import type { ExecutionOptions } from "@rankfolio/nn";
import type { Runner, WalkForwardResult } from "@rankfolio/research";
import type { FeatureChoice, RankInputs } from "./inputs.js";
import type { RankPreset } from "./presets.js";
import type { Smoothing, TradingRules } from "./trading.js";

/** All that the strategies of one run share. */
export interface Study extends ExecutionOptions {
  readonly inputs: RankInputs;
  /** Deciles of the next bar's return over volatility. */
  readonly labels: Labels;
  readonly preset: RankPreset;
  readonly rules: TradingRules & { readonly from: string };
  /** The first row that models may learn from. */
  readonly firstRow: number;
  readonly runner?: Runner;
}

/** A strategy's out-of-sample scores, with the models that gave them. */
export interface Scored extends WalkForwardResult {
  readonly smoothing?: readonly Smoothing[];
}

/** One strategy's turn, for one seed. */
export interface Turn extends TaskOptions {
  readonly seed: number;
  /** The scores of a strategy that this one names in `needs`, for the same seed. */
  readonly scored: (id: string) => Promise<Scored>;
}

export interface Strategy {
  readonly features: FeatureChoice;
  /** If not, one run stands for every seed. */
  readonly usesSeed: boolean;
  /** Its rough share of a run's time, for progress. */
  readonly effort: number;
  readonly needs?: (preset: RankPreset) => readonly string[];
  readonly score: (study: Study, turn: Turn) => Promise<Scored>;
}
