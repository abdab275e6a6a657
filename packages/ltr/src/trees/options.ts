import { requireChoice, requireInteger, requireNumber, requirePositive } from "@rankfolio/core";
import type { BoostingSettings } from "./boost.js";
import type { LambdaSettings } from "./lambdas.js";

export interface LambdaMartSettings extends BoostingSettings, LambdaSettings {
  /** Stop after this many rounds without a better validation NDCG, and keep the trees up to the best. */
  readonly patienceRounds: number | undefined;
}

export type LambdaMartOptions = Partial<LambdaMartSettings>;

/** Chosen for weak signals that matter at both ends of the list. */
const defaults: LambdaMartSettings = {
  rounds: 100,
  maxDepth: 3,
  learningRate: 0.03,
  objective: "pairwise",
  pairsPerItem: 4,
  gain: "linear",
  truncation: Infinity,
  normaliseByScoreGap: false,
  normaliseByList: false,
  hessianScale: 1,
  l1: 0,
  l2: 0,
  minLeafItems: 20,
  minLeafHessian: 1e-3,
  maxBins: 31,
  rowFraction: 0.5,
  columnFraction: 1,
  patienceRounds: undefined,
  seed: 0,
};

/** XGBoost 3.4's `rank:pairwise` with its library defaults. A number for `pairsPerItem` gives its `mean` pair method. */
export const xgboostPairwise: LambdaMartOptions = Object.freeze({
  rounds: 100,
  maxDepth: 6,
  learningRate: 0.3,
  objective: "pairwise",
  pairsPerItem: "all",
  gain: "exponential",
  truncation: 32,
  normaliseByScoreGap: true,
  normaliseByList: true,
  hessianScale: 2,
  l1: 0,
  l2: 1,
  minLeafItems: 0,
  minLeafHessian: 1,
  maxBins: 255,
  rowFraction: 1,
  columnFraction: 1,
});

const MAX_DEPTH = 20;
/** A bin is one byte, and one bin holds the missing values. */
const MAX_BINS = 255;

/** Fills in the defaults and refuses anything out of range. */
export function resolveOptions(options: LambdaMartOptions): LambdaMartSettings {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  for (const [name] of given) requireChoice("lambdaMart: an option's name", name, Object.keys(defaults));
  const settings: LambdaMartSettings = { ...defaults, ...Object.fromEntries(given) };
  const { pairsPerItem, truncation, patienceRounds } = settings;

  requireInteger("lambdaMart: rounds", settings.rounds, 1);
  requireInteger("lambdaMart: maxDepth", settings.maxDepth, 1, MAX_DEPTH);
  requireInteger("lambdaMart: maxBins", settings.maxBins, 2, MAX_BINS);
  requireChoice("lambdaMart: objective", settings.objective, ["pairwise", "ndcg"]);
  requireChoice("lambdaMart: gain", settings.gain, ["linear", "exponential"]);
  if (pairsPerItem !== "all") requireInteger('lambdaMart: pairsPerItem, unless "all",', pairsPerItem, 1);
  if (truncation !== Infinity) requireInteger("lambdaMart: truncation", truncation, 1);
  if (patienceRounds !== undefined) requireInteger("lambdaMart: patienceRounds", patienceRounds, 1);
  for (const name of ["minLeafItems", "seed"] as const) requireInteger(`lambdaMart: ${name}`, settings[name], 0);
  for (const name of ["l1", "l2"] as const) requireNumber(`lambdaMart: ${name}`, settings[name], 0);
  for (const name of ["learningRate", "hessianScale", "minLeafHessian"] as const) {
    requirePositive(`lambdaMart: ${name}`, settings[name]);
  }
  for (const name of ["rowFraction", "columnFraction"] as const) {
    requirePositive(`lambdaMart: ${name}`, settings[name]);
    requireNumber(`lambdaMart: ${name}`, settings[name], 0, 1);
  }
  for (const name of ["normaliseByScoreGap", "normaliseByList"] as const) {
    if (typeof settings[name] === "boolean") continue;
    throw new RangeError(`lambdaMart: ${name} must be true or false, but is ${JSON.stringify(settings[name])}.`);
  }
  return settings;
}
