import { deriveSeed, type LabelledLists } from "@rankfolio/core";
import { syntheticMarket } from "@rankfolio/data";
import { ewmVolatility, gradedLabels, momentumFeatures, toLabelledLists } from "@rankfolio/features";
import { type PlantedOptions, plantedLists } from "../../../../test/support/lists.js";

type Study = (seed: number) => { train: LabelledLists; heldOut: LabelledLists };

function planted(options: Omit<PlantedOptions, "seed" | "features">): Study {
  const draw = (seed: number) => plantedLists({ ...options, seed, features: 10 });
  return (seed) => ({ train: draw(deriveSeed(seed, "train")), heldOut: draw(deriveSeed(seed, "held out")) });
}

function trendingMarket(seed: number): ReturnType<Study> {
  const { close } = syntheticMarket({ seed, assets: 30, days: 2700, signalStrength: 0.1 });
  const features = momentumFeatures(close);
  const labels = gradedLabels(close, { volatility: ewmVolatility(close) });
  return {
    train: toLabelledLists(features, labels, { rows: { start: 0, end: 1499 } }),
    heldOut: toLabelledLists(features, labels, { rows: { start: 1500, end: 2700 } }),
  };
}

/** Each has about 30,000 items to learn from, as five years of a currency universe do. */
export const weakSignals: Record<string, Study> = {
  linear: planted({ lists: 1200, signal: ([a, b, c]) => 0.05 * a - 0.03 * b + 0.02 * c }),
  nonlinear: planted({
    lists: 1200,
    signal: ([a, b, c, d]) => 0.05 * Math.abs(a) + 0.05 * b * c + 0.03 * Math.sign(d),
  }),
  "long lists": planted({ lists: 60, lengths: [400, 600], signal: ([a, b]) => 0.05 * a + 0.04 * a * Math.sign(b) }),
  "trending market": trendingMarket,
};
