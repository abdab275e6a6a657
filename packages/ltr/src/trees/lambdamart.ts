import type { FitOptions, LabelledLists, Ranker } from "@rankfolio/core";
import { meanNdcg } from "@rankfolio/metrics";
import { boost } from "./boost.js";
import type { Objective } from "./booster.js";
import { lambdaObjective } from "./lambdas.js";
import { type TreeModel, treeModel } from "./model.js";
import { type LambdaMartOptions, lambdaMartSettings } from "./options.js";

const model = "lambdaMart";

/**
 * Gradient-boosted trees that learn to order the items of each list by grade.
 * @example const model = await lambdaMart({ rounds: 200, patienceRounds: 20 }).fit(train, { validation });
 */
export function lambdaMart(options: LambdaMartOptions = {}): Ranker<TreeModel> {
  const settings = lambdaMartSettings(model, options);
  const quality = (scores: Float64Array, { grades, offsets }: LabelledLists): number =>
    meanNdcg(scores, grades, offsets, { gain: settings.gain }).mean;
  return {
    async fit(train: LabelledLists, fitOptions: FitOptions = {}): Promise<TreeModel> {
      const objective = (threads: number): Objective => lambdaObjective(train, settings, threads);
      return treeModel(train.featureNames, await boost({ model, train, objective, quality }, settings, fitOptions));
    },
  };
}
