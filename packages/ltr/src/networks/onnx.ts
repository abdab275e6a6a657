import { requireInteger } from "@rankfolio/core";
import { exportOnnx, tf } from "@rankfolio/nn";
import { listShapes } from "./examples.js";
import { type FittedNetwork, scoresOf } from "./fitted.js";

export interface OnnxOptions {
  /** The length that every list is padded to. Required if an item's score depends on the rest of its list. */
  readonly listLength?: number;
}

/**
 * The bytes of an ONNX file that gives a fitted network's `scores` from raw float64 `features`, with NaN for missing.
 * - By default, features are [items, features] and scores are [items].
 * - With `listLength`, features are [lists, listLength, features] and scores are [lists, listLength]. A network that
 *   reads the mask also takes a float32 `mask` of [lists, listLength]: 1 for an item and 0 for the padding after it.
 */
export function toOnnx(model: FittedNetwork, { listLength }: OnnxOptions = {}): Uint8Array {
  const { network, weights, scaler, featureNames } = model;
  if (!network)
    throw new TypeError("toOnnx takes a fitted network, such as one from mlp, listNet or transformerRanker.");
  const width = featureNames.length;
  const common = { weights, output: "scores", scalers: { features: scaler } };
  if (listLength === undefined && network.scoresItemsAlone) {
    return exportOnnx({
      ...common,
      inputs: { features: [width] },
      network: (scope, { features }) =>
        tf.squeeze(scoresOf(network, scope, { features: tf.expandDims(features, 1), mask: tf.ones([1, 1]) }), [1]),
    });
  }
  requireInteger(`toOnnx: the listLength for ${network.name}`, listLength as number, 1);
  return exportOnnx({
    ...common,
    inputs: listShapes(listLength as number, width),
    network: (scope, inputs) => scoresOf(network, scope, inputs),
  });
}
