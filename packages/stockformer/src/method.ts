import type { TradingPolicy } from "@rankfolio/backtest";
import type { Actions } from "./agent/reinforce.js";
import type { Reading } from "./market.js";
import type { Terms } from "./training.js";

/** What the record of every strategy holds. */
export interface Traded extends Reading {
  /** Those of its training. */
  readonly terms: Terms;
}

/** A strategy that is ready to trade some rows. */
export interface Decider {
  readonly policy: TradingPolicy;
  /** How to read the policy's actions. Without it, the policy gives target weights. */
  readonly actions?: Actions;
  readonly rebalanceBars?: number;
}

/** Uses a decider, whose networks are released afterwards. */
export type Decide<Result> = (decider: Decider) => Promise<Result>;
