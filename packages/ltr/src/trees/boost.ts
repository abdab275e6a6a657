import {
  createRandom,
  DivergenceError,
  deriveSeed,
  type FitOptions,
  itemCount,
  type LabelledLists,
  type Lists,
  type Random,
  reportProgress,
  requireFeatures,
} from "@rankfolio/core";
import { binFeatures } from "./bins.js";
import { createTreeGrower, type GrowthSettings } from "./grow.js";
import { addTreeScores, type TreeNode } from "./tree.js";

export interface BoostingSettings extends GrowthSettings {
  /** The most trees; each round adds one. */
  readonly rounds: number;
  /** The most bins that a feature's values are cut into. */
  readonly maxBins: number;
  /** The chance that an item takes part in a tree. */
  readonly rowFraction: number;
  /** The share of the features that each tree may use. */
  readonly columnFraction: number;
  /** Stop after this many rounds without a better validation result, and keep the trees up to the best. */
  readonly patienceRounds: number | undefined;
  readonly seed: number;
}

/** Writes the loss's gradient and hessian at `scores` into `derivatives`, interleaved by item. */
export type Objective = (scores: Float64Array, derivatives: Float64Array, random: Random) => void;

export interface BoostingJob {
  /** The model's name, for messages. */
  readonly model: string;
  readonly train: Lists;
  readonly objective: Objective;
  /** Judges scores for the validation lists, for early stopping. Higher is better. */
  readonly quality: (scores: Float64Array, validation: LabelledLists) => number;
}

/** Newton boosting of any objective. With early stopping, the trees after the best round are dropped. */
export async function boost(job: BoostingJob, settings: BoostingSettings, task: FitOptions): Promise<TreeNode[]> {
  const { model, train, objective } = job;
  const { rounds, patienceRounds = Infinity, seed } = settings;
  const count = itemCount(train);
  const width = train.featureNames.length;
  if (count === 0 || width === 0) {
    throw new RangeError(`${model} needs items and features to learn from, but got ${count} and ${width}.`);
  }
  const validation = patienceRounds === Infinity ? undefined : requireValidation(job, task);
  await reportProgress(task, 0, "binning features");
  const growTree = createTreeGrower(binFeatures(model, train, settings.maxBins), settings);
  const scores = new Float64Array(count);
  const derivatives = new Float64Array(2 * count);
  const itemBuffer = new Int32Array(count);
  const validationScores = new Float64Array(validation ? itemCount(validation) : 0);
  const trees: TreeNode[] = [];
  let best = { round: 0, quality: -Infinity };

  for (let round = 1; round <= rounds; round++) {
    const random = createRandom(deriveSeed(seed, "boosting", round));
    objective(scores, derivatives, random);
    const items = sampleItems(itemBuffer, settings.rowFraction, random);
    const tree = growTree(derivatives, items, sampleFeatures(width, settings.columnFraction, random));
    trees.push(tree);
    addTreeScores(tree, train, scores);
    if (!allFinite(scores)) {
      throw new DivergenceError(
        `${model}: a score is not finite after round ${round}. Lower learningRate or raise l2.`,
      );
    }
    if (validation) {
      addTreeScores(tree, validation, validationScores);
      const quality = job.quality(validationScores, validation);
      if (quality > best.quality) best = { round, quality };
    }
    const isLast = round === rounds || round - best.round >= patienceRounds;
    await reportProgress(task, isLast ? 1 : round / rounds, `tree ${round} of ${rounds}`);
    if (isLast) break;
  }
  return validation ? trees.slice(0, best.round) : trees;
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

function sampleItems(buffer: Int32Array, fraction: number, random: Random): Int32Array {
  let count = 0;
  for (let item = 0; item < buffer.length; item++) {
    buffer[count] = item;
    count += fraction === 1 ? 1 : +(random.uniform() < fraction);
  }
  return buffer.subarray(0, count);
}

function sampleFeatures(width: number, fraction: number, random: Random): Int32Array {
  const count = Math.max(1, Math.round(fraction * width));
  return random.permutation(width).subarray(0, count).sort();
}

function allFinite(values: Float64Array): boolean {
  for (let index = 0; index < values.length; index++) if (!Number.isFinite(values[index])) return false;
  return true;
}
