import { requireInteger } from "@rankfolio/core";
import { emptyPanel, type Panel } from "@rankfolio/data";
import { bucketByTime } from "./cross-section.js";
import { inVolatilityUnits, percentChange } from "./returns.js";

/** Outcomes filed under the row of the decision. They lie in that row's future, so never use them as features. */
export interface Labels {
  readonly targets: Panel;
  /** The target's bucket among that time's targets, from 0 (worst) to `topGrade`. Equal targets share a grade. */
  readonly grades: Panel;
  readonly topGrade: number;
  /** The label of row `t` is known on row `t + labelSpanBars`. Splits take their gap from it. */
  readonly labelSpanBars: number;
}

export interface LabelOptions {
  /** How many rows the position is held. Default 1. */
  readonly horizonBars?: number;
  /** How many rows after the decision it is opened. Default 0. */
  readonly delayBars?: number;
  /** Volatility per bar. When given, returns are divided by its value at the decision, and by √horizonBars. */
  readonly volatility?: Panel;
  /** Default 10: deciles. */
  readonly grades?: number;
}

// Gains of 2^grade - 1 stay exact, and grades fit in a byte.
const MAX_GRADES = 32;

/** Grades the return from row `t + delayBars` to row `t + delayBars + horizonBars` across each row `t`. */
export function gradedLabels(prices: Panel, options: LabelOptions = {}): Labels {
  const { horizonBars = 1, delayBars = 0, volatility, grades = 10 } = options;
  requireInteger("gradedLabels: horizonBars", horizonBars, 1);
  requireInteger("gradedLabels: delayBars", delayBars, 0);
  requireInteger("gradedLabels: grades", grades, 2, MAX_GRADES);
  const labelSpanBars = delayBars + horizonBars;
  const forward = emptyPanel(prices);
  forward.values.set(percentChange(prices, horizonBars).values.subarray(labelSpanBars * prices.symbols.length));
  const targets = volatility ? inVolatilityUnits(forward, volatility, horizonBars) : forward;
  return { targets, grades: bucketByTime(targets, grades), topGrade: grades - 1, labelSpanBars };
}
