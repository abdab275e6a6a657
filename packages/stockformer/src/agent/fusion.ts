import { type Scope, type Tensor, tf } from "@rankfolio/nn";
import { attend } from "../transformer.js";

export interface FusionSettings {
  /** "attention" merges the branches in successive layers across assets; "average" takes their mean. */
  readonly fusion: "attention" | "average";
  readonly fusionHeads: number;
}

/** Merges the branches' [batch, assets, width] vectors, given in the order long, short, relation. */
export function fuse(scope: Scope, branches: readonly Tensor[], available: Tensor, settings: FusionSettings): Tensor {
  if (settings.fusion === "average") return tf.div(tf.addN([...branches]), branches.length);
  const layer = { heads: settings.fusionHeads, dropout: 0 };
  return branches.reduce((fused, next, index) => attend(scope.at(index), fused, next, layer, available));
}
