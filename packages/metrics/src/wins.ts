import { sum } from "@rankfolio/core";
import { perUnitOfRisk, preciseMean } from "./moments.js";
import { checkedReturns, type SeriesOptions } from "./series.js";

/** The share of all periods with a return above zero. */
export function hitRate(returns: ArrayLike<number>, options?: SeriesOptions): number {
  const values = checkedReturns("hitRate", returns, options);
  return values.filter((value) => value > 0).length / values.length;
}

function gainsOverLosses(returns: Float64Array, combine: (values: Float64Array) => number): number {
  return perUnitOfRisk(combine(returns.filter((value) => value > 0)), -combine(returns.filter((value) => value < 0)));
}

/** The mean gain over the size of the mean loss; NaN unless there are both. */
export function profitLossRatio(returns: ArrayLike<number>, options?: SeriesOptions): number {
  return gainsOverLosses(checkedReturns("profitLossRatio", returns, options), preciseMean);
}

/** The sum of the gains over the size of the sum of the losses; NaN without a loss. */
export function omega(returns: ArrayLike<number>, options?: SeriesOptions): number {
  return gainsOverLosses(checkedReturns("omega", returns, options), sum);
}
