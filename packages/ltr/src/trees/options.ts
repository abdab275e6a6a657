import { requireChoice, requireInteger, requireNumber, requirePositive } from "@rankfolio/core";
import type { BoostingSettings } from "./boost.js";
import type { LambdaSettings } from "./lambdas.js";

export type RegressionTreesOptions = Partial<BoostingSettings>;
export type LambdaMartOptions = Partial<BoostingSettings & LambdaSettings>;

// Chosen on planted signals that are weak and matter at both ends of the list.
const boostingDefaults: BoostingSettings = {
  rounds: 100,
  maxDepth: 3,
  learningRate: 0.03,
  l1: 0,
  l2: 0,
  minLeafItems: 20,
  minLeafHessian: 1e-3,
  maxBins: 31,
  rowFraction: 0.5,
  columnFraction: 1,
  patienceRounds: undefined,
  seed: 0,
  threads: undefined,
};

const lambdaDefaults: LambdaSettings = {
  objective: "pairwise",
  pairsPerItem: 4,
  gain: "linear",
  truncation: Infinity,
  normaliseByScoreGap: false,
  normaliseByList: false,
  hessianScale: 1,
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
const MAX_THREADS = 256;
const MAX_PAIRS_PER_ITEM = 10_000;
/** A bin is one byte, and one bin holds the missing values. */
const MAX_BINS = 255;

export function regressionSettings(model: string, options: RegressionTreesOptions): BoostingSettings {
  const settings = withDefaults(model, options, boostingDefaults);
  checkBoosting(model, settings);
  // A longer step overshoots, and from 2 on the error grows each round while the scores stay finite.
  requireNumber(`${model}: learningRate`, settings.learningRate, 0, 1);
  return settings;
}

export function lambdaMartSettings(model: string, options: LambdaMartOptions): BoostingSettings & LambdaSettings {
  const settings = withDefaults(model, options, { ...boostingDefaults, ...lambdaDefaults });
  checkBoosting(model, settings);
  const { pairsPerItem, truncation } = settings;
  requireChoice(`${model}: objective`, settings.objective, ["pairwise", "ndcg"]);
  requireChoice(`${model}: gain`, settings.gain, ["linear", "exponential"]);
  if (pairsPerItem !== "all")
    requireInteger(`${model}: pairsPerItem, unless "all",`, pairsPerItem, 1, MAX_PAIRS_PER_ITEM);
  if (truncation !== Infinity) requireInteger(`${model}: truncation`, truncation, 1);
  requirePositive(`${model}: hessianScale`, settings.hessianScale);
  for (const name of ["normaliseByScoreGap", "normaliseByList"] as const) {
    if (typeof settings[name] === "boolean") continue;
    throw new RangeError(`${model}: ${name} must be true or false, but is ${JSON.stringify(settings[name])}.`);
  }
  return settings;
}

function withDefaults<Settings extends object>(
  model: string,
  options: Partial<Settings>,
  defaults: Settings,
): Settings {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  for (const [name] of given) requireChoice(`${model}: an option's name`, name, Object.keys(defaults));
  return { ...defaults, ...Object.fromEntries(given) };
}

function checkBoosting(model: string, settings: BoostingSettings): void {
  requireInteger(`${model}: rounds`, settings.rounds, 1);
  requireInteger(`${model}: maxDepth`, settings.maxDepth, 1, MAX_DEPTH);
  requireInteger(`${model}: maxBins`, settings.maxBins, 2, MAX_BINS);
  if (settings.patienceRounds !== undefined) requireInteger(`${model}: patienceRounds`, settings.patienceRounds, 1);
  if (settings.threads !== undefined) requireInteger(`${model}: threads`, settings.threads, 1, MAX_THREADS);
  for (const name of ["minLeafItems", "seed"] as const) requireInteger(`${model}: ${name}`, settings[name], 0);
  for (const name of ["l1", "l2"] as const) requireNumber(`${model}: ${name}`, settings[name], 0);
  for (const name of ["learningRate", "minLeafHessian"] as const) requirePositive(`${model}: ${name}`, settings[name]);
  for (const name of ["rowFraction", "columnFraction"] as const) {
    requirePositive(`${model}: ${name}`, settings[name]);
    requireNumber(`${model}: ${name}`, settings[name], 0, 1);
  }
}
