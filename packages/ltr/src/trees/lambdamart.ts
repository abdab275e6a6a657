import {
  type FitOptions,
  type FittedRanker,
  itemCount,
  type LabelledLists,
  type Lists,
  type Ranker,
  requireFeatures,
} from "@rankfolio/core";
import { meanNdcg } from "@rankfolio/metrics";
import { boost, type EarlyStopping } from "./boost.js";
import { type FeatureImportance, featureImportance } from "./importance.js";
import { lambdaObjective } from "./lambdas.js";
import { type LambdaMartOptions, type LambdaMartSettings, resolveOptions } from "./options.js";
import { addTreeScores, type TreeNode } from "./tree.js";

export interface FittedLambdaMart extends FittedRanker {
  readonly featureNames: readonly string[];
  /** An item's score is the sum of the leaves that it reaches, one in each tree. */
  readonly trees: readonly TreeNode[];
  /** By feature name. */
  readonly importance: Readonly<Record<string, FeatureImportance>>;
}

const MODEL = "lambdaMart";

/**
 * Gradient-boosted trees that learn to order the items of each list by grade.
 * @example const model = await lambdaMart({ rounds: 200, patienceRounds: 20 }).fit(train, { validation });
 */
export function lambdaMart(options: LambdaMartOptions = {}): Ranker<FittedLambdaMart> {
  const settings = resolveOptions(options);
  return {
    async fit(train: LabelledLists, fitOptions: FitOptions = {}): Promise<FittedLambdaMart> {
      const stopping = earlyStopping(train, fitOptions.validation, settings);
      const objective = lambdaObjective(train, settings);
      const trees = await boost({ model: MODEL, train, objective, stopping }, settings, fitOptions);
      return fittedLambdaMart(train.featureNames, trees);
    },
  };
}

export function fittedLambdaMart(featureNames: readonly string[], trees: readonly TreeNode[]): FittedLambdaMart {
  const model: FittedLambdaMart = Object.freeze({
    featureNames: Object.freeze([...featureNames]),
    trees: Object.freeze([...trees]),
    importance: featureImportance(featureNames, trees),
    async predict(lists: Lists): Promise<Float64Array> {
      requireFeatures(MODEL, model.featureNames, lists);
      const scores = new Float64Array(itemCount(lists));
      for (const tree of model.trees) addTreeScores(tree, lists, scores);
      return scores;
    },
  });
  return model;
}

function earlyStopping(
  train: Lists,
  validation: LabelledLists | undefined,
  { patienceRounds, gain }: LambdaMartSettings,
): EarlyStopping | undefined {
  if (patienceRounds === undefined) return undefined;
  if (!validation?.grades.some((grade) => grade > 0)) {
    throw new RangeError(
      `${MODEL}: patienceRounds needs validation lists with a grade above 0. ` +
        "Pass them as fit(train, { validation }), or leave patienceRounds out.",
    );
  }
  requireFeatures(MODEL, train.featureNames, validation);
  return {
    lists: validation,
    quality: (scores) => meanNdcg(scores, validation.grades, validation.offsets, { gain }).mean,
    patienceRounds,
  };
}
