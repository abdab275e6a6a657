import { type FitOptions, itemCount, type LabelledLists, reportProgress, requireFeatures } from "@rankfolio/core";
import { requireLearnable } from "../checks.js";
import { type Booster, openBooster, type Problem, type RoundSettings } from "./booster.js";
import { EarlierFits } from "./earlier-fits.js";
import { addTreeScores } from "./predict.js";
import type { TreeNode } from "./tree.js";

export interface BoostingSettings extends RoundSettings {
  /** The most trees; each round adds one. */
  readonly rounds: number;
  /** The most bins that a feature's values are cut into. */
  readonly maxBins: number;
  /** Stop after this many rounds without a better validation result, and keep the trees up to the best. */
  readonly patienceRounds: number | undefined;
}

export interface BoostingJob extends Problem {
  readonly train: LabelledLists;
  /** Judges scores for the validation lists, for early stopping. Higher is better. */
  readonly quality: (scores: Float64Array, validation: LabelledLists) => number;
}

/** Newton boosting of any objective. With early stopping, the trees after the best round are dropped. */
export async function boost(job: BoostingJob, settings: BoostingSettings, task: FitOptions): Promise<TreeNode[]> {
  const { model, train } = job;
  const { rounds, patienceRounds = Infinity, threads, ...shaping } = settings;
  requireLearnable(model, train);
  const validation = patienceRounds === Infinity ? undefined : requireValidation(job, task);
  await reportProgress(task, 0, "binning features");
  // A tree depends on those before it but not on how many follow, so one long fit holds every shorter one.
  const recipe = JSON.stringify([model, shaping]);
  const earlier = EarlierFits.on(train);
  const trees = [...earlier.trees(recipe)];
  const validationScores = new Float64Array(validation ? itemCount(validation) : 0);
  let best = { round: 0, quality: -Infinity };
  let booster: Booster | undefined;

  try {
    for (let round = 1; round <= rounds; round++) {
      if (round > trees.length) {
        booster ??= await openBooster(job, earlier.bounds(settings.maxBins), settings, trees);
        trees.push(booster.nextTree());
      }
      if (validation) {
        addTreeScores([trees[round - 1]], validation, validationScores);
        const quality = job.quality(validationScores, validation);
        if (quality > best.quality) best = { round, quality };
      }
      const isLast = round === rounds || round - best.round >= patienceRounds;
      if (booster || isLast) await reportProgress(task, isLast ? 1 : round / rounds, `tree ${round} of ${rounds}`);
      if (isLast) break;
    }
  } finally {
    await booster?.close();
  }
  earlier.keep(recipe, trees);
  return trees.slice(0, validation ? best.round : rounds);
}

function requireValidation({ model, train, quality }: BoostingJob, { validation }: FitOptions): LabelledLists {
  if (!validation || !Number.isFinite(quality(new Float64Array(itemCount(validation)), validation))) {
    throw new RangeError(
      `${model}: patienceRounds needs validation lists with outcomes to judge by. ` +
        "Pass them as fit(train, { validation }), or leave patienceRounds out.",
    );
  }
  requireFeatures(model, train.featureNames, validation);
  return validation;
}
