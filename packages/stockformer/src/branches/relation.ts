import { createRandom, type RowRange, type TaskOptions } from "@rankfolio/core";
import { INDICATOR_CHANNELS } from "@rankfolio/features";
import {
  type Arrays,
  dense,
  type Examples,
  maskedMean,
  predictNetwork,
  type Scope,
  type Shapes,
  type Tensor,
  type Tensors,
  type TrainedNetwork,
  tf,
} from "@rankfolio/nn";
import type { Market, Reading } from "../market.js";
import { fitStage, type Schedule, type Training } from "../training.js";
import { checkTransformer, decoder, encoder, type TransformerSettings } from "../transformer.js";
import type { RunOptions } from "../windows.js";

export interface RelationSettings {
  readonly transformer: TransformerSettings;
  readonly schedule: Schedule;
}

/** A transformer over one day's assets. Its encoder's weights lie under "encoder/". */
export interface RelationBranch extends Reading, TrainedNetwork {
  readonly kind: "relation-branch";
  readonly settings: RelationSettings;
}

export type RelationInput = "relation" | "available";

export function relationShapes({ assets }: Market): Shapes<RelationInput> {
  return { relation: [assets, assets + INDICATOR_CHANNELS], available: [assets] };
}

/** Each asset's row of the covariance matrix, then its indicators. */
export function writeRelation(market: Market, row: number, { relation, available }: Arrays<RelationInput>): void {
  const stride = market.assets + INDICATOR_CHANNELS;
  market.inputs.writeCovariance(row, relation, 0, stride);
  market.inputs.writeIndicators(row, relation, market.assets, stride);
  available.set(market.availableOn(row));
}

export function encodeRelations(scope: Scope, inputs: Tensors<RelationInput>, settings: TransformerSettings): Tensor {
  return encoder(scope, { kind: "assets", values: inputs.relation, mask: inputs.available }, settings);
}

/** Learns to fill in the indicators of half the assets from the covariances and the other half. */
export async function pretrainRelation(
  training: Training,
  settings: RelationSettings,
  task: TaskOptions = {},
): Promise<RelationBranch> {
  const { market } = training;
  const { transformer } = settings;
  checkTransformer(transformer);
  const trained = await fitStage(training, "relation", settings, {
    ...task,
    inputs: { ...relationShapes(market), indicators: [market.assets, INDICATOR_CHANNELS], hidden: [market.assets] },
    loss(scope, inputs) {
      const encoded = encodeRelations(scope.at("encoder"), inputs, transformer);
      const tokens = { kind: "assets", values: inputs.relation, mask: inputs.available } as const;
      const decoded = decoder(scope.at("decoder"), tokens, encoded, transformer);
      const guesses = dense(scope.at("head"), decoded, INDICATOR_CHANNELS);
      return maskedMean(tf.mean(tf.squaredDifference(guesses, inputs.indicators), -1), inputs.hidden);
    },
    train: maskedDays(market, training.train),
    validation: maskedDays(market, training.validation),
  });
  return { kind: "relation-branch", ...market.reading, settings, ...trained };
}

export function maskedDays(market: Market, rows: RowRange): Examples<RelationInput | "indicators" | "hidden"> {
  const stride = market.assets + INDICATOR_CHANNELS;
  return {
    count: rows.end - rows.start,
    write(index, target, seed) {
      writeRelation(market, rows.start + index, target);
      market.inputs.writeIndicators(rows.start + index, target.indicators);
      const order = createRandom(seed).permutation(market.assets);
      const present = order.filter((asset) => target.available[asset]);
      for (const asset of present.subarray(0, Math.floor(present.length / 2))) {
        target.hidden[asset] = 1;
        target.relation.fill(0, asset * stride + market.assets, (asset + 1) * stride);
      }
    },
  };
}

/** Rows × assets × width: the encoder's vectors, with nothing hidden. */
export function relationOutputs(
  { weights, settings }: RelationBranch,
  market: Market,
  rows: RowRange,
  options: RunOptions,
): Promise<Float32Array> {
  return predictNetwork({
    ...options,
    weights,
    inputs: relationShapes(market),
    network: (scope, inputs) => encodeRelations(scope.at("encoder"), inputs, settings.transformer),
    examples: { count: rows.end - rows.start, write: (day, target) => writeRelation(market, rows.start + day, target) },
    passSize: 1,
  });
}
