import { type LabelledLists, type Ranker, reportProgress, requireFeatures, requireInteger } from "@rankfolio/core";
import { fitScaler } from "@rankfolio/features";
import { checkTrainingOptions, type Examples, type TrainingOptions, trainNetwork } from "@rankfolio/nn";
import { requireFiniteTargets, requireLearnable } from "../checks.js";
import { longestList } from "../longest-list.js";
import { type LabelInput, type ListInput, labelledExamples, listShapes, scaleLists } from "./examples.js";
import { type FittedNetwork, fittedNetwork, type RankingNetwork, scoresOf } from "./fitted.js";
import type { ListLoss } from "./losses.js";

export interface NetworkRankerOptions extends TrainingOptions {
  readonly loss: ListLoss;
  /** Lists in one optimiser step. Default 16. */
  readonly batchLists?: number;
  /** Trains on this many single items a step, drawn across the lists, in place of whole lists. */
  readonly batchItems?: number;
}

/** A ranker from any network and any loss. It standardises the features, pads the lists and stops early. */
export function networkRanker(network: RankingNetwork, options: NetworkRankerOptions): Ranker<FittedNetwork> {
  const { loss, batchItems, batchLists = 16, ...training } = options;
  const { name } = network;
  const apart = batchItems !== undefined;
  const batchSize = batchItems ?? batchLists;
  requireInteger(`${name}: ${apart ? "batchItems" : "batchLists"}`, batchSize, 1);
  if (apart && !network.scoresItemsAlone)
    throw new RangeError(`${name}: batchItems needs a network that scores items alone.`);
  checkTrainingOptions(name, training);
  return {
    async fit(train, { validation, signal, onProgress } = {}): Promise<FittedNetwork> {
      const { featureNames } = train;
      requireLearnable(name, train);
      requireFiniteTargets(name, train);
      if (validation) requireFeatures(name, featureNames, validation);
      const scaler = fitScaler(train.features, featureNames.length, { ddof: 0 });
      const examplesOf = (lists: LabelledLists): Examples<ListInput | LabelInput> =>
        labelledExamples(scaleLists(lists, scaler, apart), lists);
      const length = apart ? 1 : Math.max(longestList(train), longestList(validation ?? train));
      const trained = await trainNetwork({
        ...training,
        signal,
        onProgress,
        inputs: { ...listShapes(length, featureNames.length), targets: [length], grades: [length] },
        loss: (scope, inputs) => loss(scoresOf(network, scope, inputs), inputs),
        batchSize,
        train: examplesOf(train),
        validation: validation && examplesOf(validation),
      });
      await reportProgress({ signal, onProgress }, 1, "done");
      return fittedNetwork(network, { ...trained, featureNames, scaler }, training);
    },
  };
}
