import type { TrainedNetwork } from "@rankfolio/nn";
import type { TrainingCurve } from "@rankfolio/research";

/** A network's losses by epoch. Nothing for any other model. */
export function lossCurves(name: string, network: Partial<TrainedNetwork> | undefined): TrainingCurve[] {
  if (!network?.history?.length || network.bestEpoch === undefined) return [];
  const points = network.history.map(({ train, validation }, epoch) => ({ at: epoch + 1, train, validation }));
  return [{ name, unit: "epoch", measure: "loss", points, kept: network.bestEpoch }];
}
