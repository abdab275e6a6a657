import { requireInteger } from "@rankfolio/core";
import { emptyPanel, mapRows, type Panel, requireSameAxes, rowOf } from "@rankfolio/data";
import { bucketByTime } from "./cross-section.js";
import { type Delisting, type SettledPrices, settleDelistings } from "./delistings.js";
import { decisionRows, type Schedule } from "./schedule.js";

/** Outcomes filed under the row of the decision. They lie in that row's future, so never use them as features. */
export interface Labels {
  readonly targets: Panel;
  /** The target's bucket among that time's targets, from 0 (worst) to `topGrade`. Equal targets share a grade. */
  readonly grades: Panel;
  readonly topGrade: number;
  /** The label of row `t` is known by row `t + labelSpanBars`. Splits take their gap from it. */
  readonly labelSpanBars: number;
  /** Each row's own span, where they differ; 0 on a row that never has a label. Splits prefer it. */
  readonly spanBarsByRow?: Int32Array;
}

export interface LabelOptions {
  /** How many rows the position is held. By default until the next decision: 1 without a schedule. */
  readonly horizonBars?: number;
  /** How many rows after the decision it is opened. Default 0. */
  readonly delayBars?: number;
  /** Only the rows on which it decides get a label. Default: every bar. */
  readonly schedule?: Schedule;
  /** Their final returns enter the labels, so that models also learn from the assets that failed. */
  readonly delistings?: readonly Delisting[];
  /** Volatility per bar. When given, returns are divided by its value at the decision, and by √(rows held). */
  readonly volatility?: Panel;
  /** Default 10: deciles. */
  readonly grades?: number;
}

// Gains of 2^grade - 1 stay exact, and grades fit in a byte.
const MAX_GRADES = 32;

/**
 * Grades, across each decision row, the return from buying `delayBars` later to the end of the holding period.
 * An asset with no price at the end is valued at its last, as in a backtest; one that cannot be bought has no label.
 */
export function gradedLabels(prices: Panel, options: LabelOptions = {}): Labels {
  const { horizonBars, delayBars = 0, schedule, volatility, grades = 10 } = options;
  if (horizonBars !== undefined) requireInteger("gradedLabels: horizonBars", horizonBars, 1);
  requireInteger("gradedLabels: delayBars", delayBars, 0);
  requireInteger("gradedLabels: grades", grades, 2, MAX_GRADES);
  requireSameAxes("gradedLabels: volatility", prices, volatility ?? prices);
  const settled = settleDelistings(prices, options.delistings);
  const worth = holdersValues(settled);
  const rowCount = prices.times.length;
  const targets = emptyPanel(prices);
  const spanBarsByRow = new Int32Array(rowCount);
  let labelSpanBars = delayBars + (horizonBars ?? 1);

  decisionRows(prices.times, schedule ?? "bar").forEach((row, index, rows) => {
    const heldBars = horizonBars ?? (rows[index + 1] ?? rowCount) - row;
    spanBarsByRow[row] = delayBars + heldBars;
    if (row + spanBarsByRow[row] >= rowCount) return;
    labelSpanBars = Math.max(labelSpanBars, spanBarsByRow[row]);
    const exits = rowOf(worth, row + spanBarsByRow[row]);
    const gains = rowOf(settled.prices, row + delayBars).map((entry, column) => exits[column] / entry - 1);
    const perBar = volatility && rowOf(volatility, row);
    rowOf(targets, row).set(
      perBar ? gains.map((gain, column) => inVolatilityUnits(gain, perBar[column], heldBars)) : gains,
    );
  });
  const labels = { targets, grades: bucketByTime(targets, grades), topGrade: grades - 1, labelSpanBars };
  return schedule === undefined ? labels : { ...labels, spanBarsByRow };
}

/**
 * Transforms the targets and grades them afresh. The transform must keep each value on its row.
 * @example mapLabels(labels, (targets) => neutralize(restrictTo(targets, universe), { groups: sectors }))
 */
export function mapLabels(labels: Labels, transform: (targets: Panel) => Panel): Labels {
  const targets = transform(labels.targets);
  requireSameAxes("mapLabels", labels.targets, targets);
  return { ...labels, targets, grades: bucketByTime(targets, labels.topGrade + 1) };
}

function inVolatilityUnits(change: number, perBar: number, bars: number): number {
  return perBar > 0 ? change / (perBar * Math.sqrt(bars)) : NaN;
}

/** What one unit is worth on each row: its latest price, or after a delisting its payout. */
function holdersValues({ prices, payoutRows, finalReturns }: SettledPrices): Panel {
  const latest = new Float64Array(prices.symbols.length).fill(NaN);
  return mapRows(prices, (quotes, row) => {
    for (let column = 0; column < latest.length; column++) {
      if (row === payoutRows[column]) latest[column] *= 1 + finalReturns[column];
      else if (!Number.isNaN(quotes[column])) latest[column] = quotes[column];
    }
    return latest;
  });
}
