import { covariance, deviation, preciseMean } from "./moments.js";
import { sharpe } from "./risk.js";
import {
  type AnnualOptions,
  checkedPeriods,
  checkedSeries,
  type ExcessOptions,
  periodRate,
  type SeriesOptions,
} from "./series.js";

/** The slope of the returns on the benchmark's; NaN if the benchmark is constant. */
export function beta(returns: ArrayLike<number>, benchmark: ArrayLike<number>, options?: SeriesOptions): number {
  const [own, market] = checkedSeries("beta", { returns, benchmark }, options);
  const spread = deviation(market);
  return spread > 0 ? covariance(own, market) / spread ** 2 : NaN;
}

/** The mean excess return that beta does not explain, compounded to a year. */
export function alpha(returns: ArrayLike<number>, benchmark: ArrayLike<number>, options: ExcessOptions): number {
  const rate = periodRate("alpha", options);
  const [own, market] = checkedSeries("alpha", { returns, benchmark }, options);
  const perPeriod = preciseMean(own) - rate - beta(own, market) * (preciseMean(market) - rate);
  return Math.expm1(options.periodsPerYear * Math.log1p(perPeriod));
}

/** The mean lead over the benchmark, over its deviation; annualised. */
export function informationRatio(
  returns: ArrayLike<number>,
  benchmark: ArrayLike<number>,
  options: AnnualOptions,
): number {
  const periodsPerYear = checkedPeriods("informationRatio", options);
  const [own, market] = checkedSeries("informationRatio", { returns, benchmark }, options);
  const lead = own.map((value, period) => value - market[period]);
  return sharpe(lead, { periodsPerYear });
}
