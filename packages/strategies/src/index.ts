export { RANK_MODELS, type RankModelId } from "./ranking/catalog.js";
export { type MarketOptions, MissingQuoteError, prepareMarket, type RankMarket } from "./ranking/market.js";
export { RANK_PRESETS, type RankPreset } from "./ranking/presets.js";
export { type RankedStrategy, type RankResult, type RankRun, rankCurrencies } from "./ranking/rank.js";
export type { Recipe } from "./ranking/recipes.js";
export type { RankOptions, RankSettings } from "./ranking/settings.js";
export type { SeedOptions } from "./seeds.js";
