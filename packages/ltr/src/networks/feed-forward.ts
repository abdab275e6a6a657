import { type Ranker, requireInteger } from "@rankfolio/core";
import { dense, hiddenLayers, requireDropout, type TrainingOptions } from "@rankfolio/nn";
import type { FittedNetwork, RankingNetwork } from "./fitted.js";
import { listNetLoss, squaredErrorLoss } from "./losses.js";
import { networkRanker } from "./network-ranker.js";

export interface FeedForwardOptions extends TrainingOptions {
  /** The width of each hidden layer. Default [64, 64]. */
  readonly hiddenUnits?: readonly number[];
  /** After each hidden layer. Default 0.2. */
  readonly dropout?: number;
}

/** A network that regresses each item's target; sorting its outputs gives the ranking. By default 480 items a batch. */
export function mlp(options: FeedForwardOptions & { readonly batchItems?: number } = {}): Ranker<FittedNetwork> {
  return networkRanker(feedForward("mlp", options), {
    ...options,
    batchItems: options.batchItems ?? 480,
    loss: squaredErrorLoss,
  });
}

/** A network that learns the order of whole lists. By default 16 lists a batch. */
export function listNet(options: FeedForwardOptions & { readonly batchLists?: number } = {}): Ranker<FittedNetwork> {
  return networkRanker(feedForward("listNet", options), { ...options, loss: listNetLoss });
}

export function feedForward(
  name: string,
  { hiddenUnits = [64, 64], dropout = 0.2 }: FeedForwardOptions,
): RankingNetwork {
  for (const units of hiddenUnits) requireInteger(`${name}: each of hiddenUnits`, units, 1);
  requireDropout(`${name}: dropout`, dropout);
  return {
    name,
    shape: { hiddenUnits, dropout },
    scoresItemsAlone: true,
    score: (scope, { features }) =>
      dense(scope.at("output"), hiddenLayers(scope.at("hidden"), features, hiddenUnits, dropout), 1),
  };
}
