import { requireInteger, requireNumber } from "@rankfolio/core";
import { preciseMean } from "./moments.js";
import { normalCdf, normalQuantile } from "./normal.js";
import { sharpe } from "./risk.js";
import { type AnnualOptions, checkedPeriods, checkedReturns } from "./series.js";

export interface DeflationOptions extends AnnualOptions {
  /** How many variants were tried, this one included. */
  readonly trials: number;
  /** The variance of the trials' annual Sharpe ratios. Default: that of independent trials of pure noise. */
  readonly annualSharpeVariance?: number;
}

export interface SharpeMoments {
  readonly annualSharpe: number;
  readonly observations: number;
  readonly skewness: number;
  /** Raw, not excess: 3 for a normal distribution. */
  readonly kurtosis: number;
}

export interface DeflatedSharpe {
  /** The annual Sharpe ratio that the best of the trials would be expected to show by luck alone. */
  readonly threshold: number;
  /** The confidence that the true Sharpe ratio is above the threshold. Above 0.95 passes a test at 5%. */
  readonly probability: number;
}

const EULER_MASCHERONI = 0.5772156649015329;
const MAX_TRIALS = 1e12;

/** Bailey and López de Prado's (2014) deflated Sharpe ratio. With one trial it is their probabilistic Sharpe ratio. */
export function deflatedSharpe(returns: ArrayLike<number>, options: DeflationOptions): DeflatedSharpe {
  checkedPeriods("deflatedSharpe", options);
  const values = checkedReturns("deflatedSharpe", returns, options);
  const centre = preciseMean(values);
  const moment = (power: number): number => preciseMean(values.map((value) => (value - centre) ** power));
  const variance = moment(2);
  const moments = {
    annualSharpe: sharpe(values, { periodsPerYear: options.periodsPerYear }),
    observations: values.length,
    skewness: moment(3) / variance ** 1.5,
    kurtosis: moment(4) / variance ** 2,
  };
  return deflatedSharpeFromMoments(moments, options);
}

/** As `deflatedSharpe`, for a result of which only the summary is known. */
export function deflatedSharpeFromMoments(moments: SharpeMoments, options: DeflationOptions): DeflatedSharpe {
  const { annualSharpe, observations, skewness, kurtosis } = moments;
  const periods = checkedPeriods("deflatedSharpe", options);
  const { trials, annualSharpeVariance } = options;
  requireInteger("deflatedSharpe: trials", trials, 1, MAX_TRIALS);
  if (annualSharpeVariance !== undefined) {
    requireNumber("deflatedSharpe: annualSharpeVariance", annualSharpeVariance, 0);
  }
  const threshold = Math.sqrt(annualSharpeVariance ?? periods / (observations - 1)) * expectedMaximum(trials);
  const [ratio, hurdle] = [annualSharpe, threshold].map((annual) => annual / Math.sqrt(periods));
  const error = Math.sqrt((1 - skewness * ratio + ((kurtosis - 1) / 4) * ratio ** 2) / (observations - 1));
  return { threshold, probability: normalCdf((ratio - hurdle) / error) };
}

/** About the mean of the largest of so many standard normal draws. */
function expectedMaximum(draws: number): number {
  if (draws === 1) return 0;
  return (
    (1 - EULER_MASCHERONI) * normalQuantile(1 - 1 / draws) + EULER_MASCHERONI * normalQuantile(1 - 1 / (draws * Math.E))
  );
}
