const MIN_CURVES = 5;
const WARM_UP_STEPS = 2;
const KEPT_FRACTION = 0.75;

/** How one trial of a search ended. `losses` holds the lowest loss so far after each step, if it reported any. */
export type Evaluation<Value> =
  | { readonly score: number; readonly value: Value; readonly losses?: readonly number[] }
  | { readonly pruned: true; readonly losses: readonly number[] };

/**
 * For each step, the loss that three quarters of the earlier trials had reached by then. A trial that has not is
 * hopeless. There is no limit on the first two steps, nor before five trials have reported.
 */
export function lossLimits(history: readonly { readonly losses?: readonly number[] }[]): number[] {
  const curves = history.flatMap(({ losses }) => (losses?.length ? [losses] : []));
  if (curves.length < MIN_CURVES) return [];
  const steps = curves.reduce((longest, { length }) => Math.max(longest, length), 0);
  return Array.from({ length: steps }, (_, step) => {
    if (step < WARM_UP_STEPS) return Infinity;
    const reached = Float64Array.from(curves, (curve) => curve[Math.min(step, curve.length - 1)]).sort();
    return reached[Math.ceil(KEPT_FRACTION * curves.length) - 1];
  });
}

/** Runs a trial that reports its validation loss after each step. `reportLoss` ends it once it is over a limit. */
export async function withPruning<Value>(
  limits: readonly number[],
  trial: (reportLoss: (loss: number) => void) => Promise<{ readonly score: number; readonly value: Value }>,
): Promise<Evaluation<Value>> {
  const losses: number[] = [];
  const pruned = new Error("The trial was pruned.");
  try {
    const result = await trial((loss) => {
      const lowest = Math.min(Number.isNaN(loss) ? Infinity : loss, losses.at(-1) ?? Infinity);
      losses.push(lowest);
      if (lowest > (limits[losses.length - 1] ?? Infinity)) throw pruned;
    });
    return { ...result, losses };
  } catch (error) {
    if (error === pruned) return { pruned: true, losses };
    throw error;
  }
}
