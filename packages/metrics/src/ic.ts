import { averageRanks } from "@rankfolio/core";
import { defined, measureLists, type RankingOptions } from "./lists.js";
import { correlation, deviation, perUnitOfRisk, preciseMean } from "./moments.js";

type Numbers = ArrayLike<number>;

function rankCorrelation(scores: Float64Array, outcomes: Float64Array): number {
  return correlation(averageRanks(scores), averageRanks(outcomes));
}

function meanOverDeviation(coefficients: Float64Array): number {
  return perUnitOfRisk(preciseMean(coefficients), deviation(coefficients));
}

/** The information coefficient of one list: Pearson's correlation. NaN if either side is constant. */
export function ic(scores: Numbers, outcomes: Numbers, options: RankingOptions = {}): number {
  return measureLists("ic", scores, outcomes, [0, scores?.length], options, correlation)[0];
}

/** Spearman's correlation of one list; ties share their mean rank. NaN if either side is constant. */
export function rankIc(scores: Numbers, outcomes: Numbers, options: RankingOptions = {}): number {
  return measureLists("rankIc", scores, outcomes, [0, scores?.length], options, rankCorrelation)[0];
}

/** The mean IC of many lists, laid end to end. Lists without an IC are left out. */
export function meanIc(scores: Numbers, outcomes: Numbers, offsets: Numbers, options: RankingOptions = {}): number {
  return preciseMean(defined(measureLists("meanIc", scores, outcomes, offsets, options, correlation)));
}

/** The mean rank IC of many lists, laid end to end. Lists without one are left out. */
export function meanRankIc(scores: Numbers, outcomes: Numbers, offsets: Numbers, options: RankingOptions = {}): number {
  return preciseMean(defined(measureLists("meanRankIc", scores, outcomes, offsets, options, rankCorrelation)));
}

/** The mean of the lists' ICs over their sample deviation, not annualised. */
export function icir(scores: Numbers, outcomes: Numbers, offsets: Numbers, options: RankingOptions = {}): number {
  return meanOverDeviation(defined(measureLists("icir", scores, outcomes, offsets, options, correlation)));
}

/** The mean of the lists' rank ICs over their sample deviation, not annualised. */
export function rankIcir(scores: Numbers, outcomes: Numbers, offsets: Numbers, options: RankingOptions = {}): number {
  return meanOverDeviation(defined(measureLists("rankIcir", scores, outcomes, offsets, options, rankCorrelation)));
}
