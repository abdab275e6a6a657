import { requireChoice } from "@rankfolio/core";
import { correlation, denoise, perUnitOfRisk, preciseMean } from "./moments.js";
import { type AnnualOptions, checkedPeriods, checkedReturns, type SeriesOptions } from "./series.js";

export type CalmarNumerator = "cagr" | "mean";

export interface CalmarOptions extends AnnualOptions {
  /** The compound annual growth rate (the default), or the annualised mean. */
  readonly numerator?: CalmarNumerator;
}

/** The value of 1 after each period. A loss of 100% or more is final: two of them must not multiply into a gain. */
function equityCurve(returns: Float64Array): Float64Array {
  let equity = 1;
  return returns.map((value) => {
    equity *= Math.max(0, 1 + value);
    return equity;
  });
}

/**
 * The compounded return of the whole series.
 * @example totalReturn([0.5, -0.5]) // -0.25
 */
export function totalReturn(returns: ArrayLike<number>, options?: SeriesOptions): number {
  return (equityCurve(checkedReturns("totalReturn", returns, options)).at(-1) ?? 1) - 1;
}

/** The arithmetic mean, times the periods in a year. */
export function expectedReturn(returns: ArrayLike<number>, options: AnnualOptions): number {
  return checkedPeriods("expectedReturn", options) * preciseMean(checkedReturns("expectedReturn", returns, options));
}

/** The compound annual growth rate. */
export function cagr(returns: ArrayLike<number>, options: AnnualOptions): number {
  const periodsPerYear = checkedPeriods("cagr", options);
  const equity = equityCurve(checkedReturns("cagr", returns, options));
  return (equity.at(-1) ?? NaN) ** (periodsPerYear / equity.length) - 1;
}

/**
 * The worst fall from a peak, as a positive fraction. Starting capital counts as a peak.
 * @example maxDrawdown([-0.5, 0.25]) // 0.5
 */
export function maxDrawdown(returns: ArrayLike<number>, options?: SeriesOptions): number {
  let peak = 1;
  let worst = 0;
  for (const equity of equityCurve(checkedReturns("maxDrawdown", returns, options))) {
    peak = Math.max(peak, equity);
    worst = Math.max(worst, 1 - equity / peak);
  }
  return denoise(worst);
}

/** A year's return over the maximum drawdown; NaN without a drawdown. */
export function calmar(returns: ArrayLike<number>, options: CalmarOptions): number {
  checkedPeriods("calmar", options);
  const { numerator = "cagr" } = options;
  requireChoice("calmar: numerator", numerator, ["cagr", "mean"]);
  const values = checkedReturns("calmar", returns, options);
  return perUnitOfRisk((numerator === "cagr" ? cagr : expectedReturn)(values, options), maxDrawdown(values));
}

/** How straight the logarithm of equity runs: the R² of a line through it. */
export function stability(returns: ArrayLike<number>, options?: SeriesOptions): number {
  const logEquity = equityCurve(checkedReturns("stability", returns, options)).map(Math.log);
  return correlation(Float64Array.from(logEquity.keys()), logEquity) ** 2;
}
