import { createRandom, type LabelledLists } from "@rankfolio/core";
import { plantedLists } from "../../../../test/support/lists.js";
import type { PeerJob } from "./boosters.js";

/** A seventh of the values are 0. As many are NaN in the first `gappyFeatures` of the four features. */
function gappyLists(seed: number, lists: number, gappyFeatures: number): LabelledLists {
  const whole = plantedLists({ seed, lists, features: 4, signal: ([a, b, c, d]) => 2 + a + b * c + d });
  const random = createRandom(seed + 1);
  const features = whole.features.map((value, cell) => {
    const draw = random.integer(7);
    if (draw === 0) return 0;
    return draw === 1 && cell % 4 < gappyFeatures ? NaN : value;
  });
  return { ...whole, features };
}

/** Holds NaN in two features that had none in training. */
export const probeLists = gappyLists(20, 4, 4);
export const trainingLists = gappyLists(10, 30, 2);

/** A job in which LightGBM fits a model of its own and scores the probe. */
export function lightgbmJob(params: object, peer: "lightgbm" | "lightgbm-regressor" = "lightgbm"): PeerJob {
  return { peer, params, train: trainingLists, predict: probeLists };
}

export const missingValueRules = {
  "NaN is missing": {},
  "zero is missing": { zero_as_missing: true },
  "nothing is missing": { use_missing: false },
};
