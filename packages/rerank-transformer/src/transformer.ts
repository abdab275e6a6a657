import { type Ranker, requireInteger } from "@rankfolio/core";
import { type FittedNetwork, listNetLoss, networkRanker, type RankingNetwork } from "@rankfolio/ltr";
import {
  addPositions,
  dense,
  encoderLayer,
  requireDropout,
  type Scope,
  type Tensor,
  type TrainingOptions,
} from "@rankfolio/nn";

export interface TransformerOptions extends TrainingOptions {
  /** The width that features are first mapped to, where positions are added. Default 16. */
  readonly inputWidth?: number;
  /** The width of the encoder. Default: `inputWidth`. */
  readonly modelWidth?: number;
  /** Default 1. */
  readonly layers?: number;
  /** Default 1. */
  readonly heads?: number;
  /** Default: `modelWidth`. */
  readonly feedForwardWidth?: number;
  /** Default 0.2. */
  readonly dropout?: number;
  /** Default 16. */
  readonly batchLists?: number;
}

export const MODEL = "transformerRanker";

/** Scores each item in view of the rest of its list and of its place in it, with ListNet's loss. */
export function transformerRanker(options: TransformerOptions = {}): Ranker<FittedNetwork> {
  return networkRanker(transformer(options), { ...options, loss: listNetLoss });
}

export function transformer(options: TransformerOptions): RankingNetwork {
  const {
    inputWidth = 16,
    modelWidth = inputWidth,
    layers = 1,
    heads = 1,
    feedForwardWidth = modelWidth,
    dropout = 0.2,
  } = options;
  for (const [name, value] of Object.entries({ inputWidth, modelWidth, layers, heads, feedForwardWidth })) {
    requireInteger(`${MODEL}: ${name}`, value, 1);
  }
  if (modelWidth % heads !== 0) {
    throw new RangeError(`${MODEL}: ${heads} heads cannot share a modelWidth of ${modelWidth} equally.`);
  }
  requireDropout(`${MODEL}: dropout`, dropout);
  return {
    name: MODEL,
    shape: { inputWidth, modelWidth, layers, heads, feedForwardWidth, dropout },
    score(scope, { features, mask }) {
      let items = embed(scope, features, inputWidth, modelWidth);
      for (let layer = 0; layer < layers; layer++) {
        items = encoderLayer(scope.at("encoder").at(layer), items, { heads, feedForwardWidth, dropout, mask });
      }
      return dense(scope.at("output"), items, 1);
    },
  };
}

/** The items as the first encoder layer reads them. */
export function embed(scope: Scope, features: Tensor, inputWidth: number, modelWidth: number): Tensor {
  const items = addPositions(dense(scope.at("input"), features, inputWidth));
  return modelWidth === inputWidth ? items : dense(scope.at("join"), items, modelWidth);
}
