import type { TaskOptions } from "@rankfolio/core";

export interface PresetAuditOptions extends TaskOptions {
  /** Trains the models again in each rerun, which takes about as long as the run did. By default they are reused. */
  readonly refit?: boolean;
  /** Variants that you tried in earlier runs, for the deflated Sharpe ratio. Default 0. */
  readonly otherTrials?: number;
}

/** Networks compute in 32 bits, and their last digits may follow the number of threads. */
export const NETWORK_TOLERANCE = 1e-5;

/** How many bars a rerun decides on, beside its cut. */
export const REPLAYED_BARS = 21;
