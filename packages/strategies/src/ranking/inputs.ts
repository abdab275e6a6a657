import { type Panel, zipCells } from "@rankfolio/data";
import {
  ewmVolatility,
  type FeatureSet,
  mapFeatures,
  momentumFeatures,
  settleDelistings,
  winsorize,
} from "@rankfolio/features";
import type { RankMarket } from "./market.js";

/** "raw" is for rules. Trained models read "winsorized". Those with "carry" add the rate spread over volatility. */
export type FeatureChoice = "raw" | "winsorized" | "raw+carry" | "winsorized+carry";

/** A market with the features that its strategies share, each set computed at most once. */
export interface RankInputs extends RankMarket {
  readonly volatility: Panel;
  features(choice: FeatureChoice): FeatureSet;
}

export function rankInputs(market: RankMarket): RankInputs {
  const { carry, delistings, periodsPerYear } = market;
  const { prices } = settleDelistings(market.prices, delistings);
  const volatility = ewmVolatility(prices, { periodsPerYear });
  const raw = momentumFeatures(prices, volatility);
  const carryFeature: FeatureSet = carry
    ? { carry: zipCells(carry, volatility, (spread, perBar) => spread / (perBar * Math.sqrt(periodsPerYear))) }
    : {};
  let winsorized: FeatureSet | undefined;
  return {
    ...market,
    volatility,
    features(choice): FeatureSet {
      if (choice.startsWith("winsorized")) winsorized ??= mapFeatures(raw, winsorize);
      return { ...(choice.startsWith("raw") ? raw : winsorized), ...(choice.endsWith("carry") && carryFeature) };
    },
  };
}
