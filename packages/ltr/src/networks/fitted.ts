import {
  type FittedRanker,
  itemCount,
  type Lists,
  type ModelRecord,
  type Restorer,
  requireFeatures,
} from "@rankfolio/core";
import type { Scaler } from "@rankfolio/features";
import {
  type ExecutionOptions,
  predictNetwork,
  type Scope,
  type Tensor,
  type Tensors,
  type TrainedNetwork,
  tf,
} from "@rankfolio/nn";
import { type ListInput, listExamples, listShapes, type ScaledLists, scaleLists } from "./examples.js";

/** What a ranking network computes. */
export interface RankingNetwork {
  /** Names the model in errors, and is the `kind` of its record. */
  readonly name: string;
  /** Plain data from which a restorer builds the same network again, such as its widths. */
  readonly shape?: object;
  /** From features of [lists, items, features] and a mask of [lists, items] to one score an item. */
  readonly score: (scope: Scope, inputs: Tensors<ListInput>) => Tensor;
  /** Set it if an item's score never depends on the other items. Prediction then needs no padding. */
  readonly scoresItemsAlone?: boolean;
}

/** All that a network has learned, as plain data. */
export interface NetworkState extends TrainedNetwork {
  readonly featureNames: readonly string[];
  readonly scaler: Scaler;
}

export interface FittedNetwork extends FittedRanker, NetworkState {
  readonly network: RankingNetwork;
}

const ITEMS_PER_PASS = 1024;
const EXACT_LENGTHS = 8;

export function fittedNetwork(
  network: RankingNetwork,
  state: NetworkState,
  { device, threads }: ExecutionOptions = {},
): FittedNetwork {
  return Object.freeze({
    ...state,
    network,
    record: () => ({ kind: network.name, shape: network.shape, state }),
    async predict(lists: Lists): Promise<Float64Array> {
      requireFeatures(network.name, state.featureNames, lists);
      const scaled = scaleLists(lists, state.scaler, network.scoresItemsAlone ?? false);
      const scores = new Float64Array(itemCount(lists));
      for (const [length, chosen] of byPaddedLength(scaled)) {
        const padded = await predictNetwork({
          device,
          threads,
          weights: state.weights,
          inputs: listShapes(length, scaled.width),
          network: (scope, inputs) => scoresOf(network, scope, inputs),
          examples: listExamples(scaled, chosen),
          passSize: Math.ceil(ITEMS_PER_PASS / length),
        });
        chosen.forEach((list, index) => {
          const [start, end] = [scaled.offsets[list], scaled.offsets[list + 1]];
          for (let item = start; item < end; item++) scores[item] = padded[index * length + item - start];
        });
      }
      return scores;
    },
  });
}

/** Reads the records of the networks that `build` makes from their `shape`. */
export function networkRestorer<Shape>(
  build: (shape: Shape) => RankingNetwork,
): Restorer<ModelRecord & { readonly shape: Shape; readonly state: NetworkState }> {
  return ({ shape, state }) => fittedNetwork(build(shape), state);
}

/** The network's scores as [lists, items]. */
export function scoresOf({ name, score }: RankingNetwork, scope: Scope, inputs: Tensors<ListInput>): Tensor {
  const scores = score(scope.at("ranker"), inputs);
  if (scores.size === inputs.mask.size) return tf.reshape(scores, inputs.mask.shape);
  throw new RangeError(`${name} must give one score an item, [${inputs.mask.shape}], but gave [${scores.shape}].`);
}

/** A list's padding follows from its own length, so a longer list elsewhere cannot change a digit of its scores. */
function byPaddedLength({ offsets }: ScaledLists): Map<number, number[]> {
  const groups = new Map<number, number[]>();
  for (let list = 0; list + 1 < offsets.length; list++) {
    const length = offsets[list + 1] - offsets[list];
    const padded = length <= EXACT_LENGTHS ? length : 2 ** Math.ceil(Math.log2(length));
    if (!groups.has(padded)) groups.set(padded, []);
    groups.get(padded)?.push(list);
  }
  return groups;
}
