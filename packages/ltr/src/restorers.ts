import type { Restorers } from "@rankfolio/core";
import { byFeature, randomRanker } from "./heuristics.js";
import { type FeedForwardOptions, feedForward } from "./networks/feed-forward.js";
import { networkRestorer } from "./networks/fitted.js";
import { fittedRidge } from "./ridge.js";
import { type TreeModel, treeModel } from "./trees/model.js";

/** Turns the record of any model of this package back into the model, through `restoreWith`. */
export const rankerRestorers: Restorers = {
  "by-feature": ({ name }: { name: string }) => byFeature(name),
  random: randomRanker,
  ridge: fittedRidge,
  trees: ({ featureNames, trees }: TreeModel) => treeModel(featureNames, trees),
  mlp: networkRestorer((shape: FeedForwardOptions) => feedForward("mlp", shape)),
  listNet: networkRestorer((shape: FeedForwardOptions) => feedForward("listNet", shape)),
};
