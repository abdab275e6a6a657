export type { AgentSettings, Branches } from "./agent/model.js";
export { checkReinforcement, type ReinforcementSettings } from "./agent/reinforce.js";
export { checkAgent, type StockFormerRecord, trainAgent } from "./agent/stockformer.js";
export {
  checkFactorVae,
  type FactorVaeRecord,
  type FactorVaeSettings,
  trainFactorVae,
} from "./baselines/factor-vae.js";
export { type PlainSacRecord, trainPlainSac } from "./baselines/plain-sac.js";
export { checkSarl, type SarlRecord, type SarlSettings, trainSarl } from "./baselines/sarl.js";
export { type TopKRecord, topK } from "./baselines/top-k.js";
export { type BranchOptions, branchFeatures, forecast } from "./branches/alone.js";
export { branchForecasts, type ForecastBranch, type ForecastSettings, pretrainForecast } from "./branches/forecast.js";
export { pretrainRelation, type RelationBranch, type RelationSettings } from "./branches/relation.js";
export { forecastRankIcs } from "./forecast-quality.js";
export { Market, type Reading } from "./market.js";
export { checkSplits, type Splits } from "./splits.js";
export {
  type NextWeights,
  type NextWeightsOptions,
  TRADER_KINDS,
  type TradeOptions,
  type Trader,
  type TraderRecord,
  tradeOn,
  trader,
} from "./trader.js";
export {
  type Checkpoints,
  checkSchedule,
  prepareTraining,
  type Schedule,
  type Terms,
  type Training,
  type TrainingSetup,
} from "./training.js";
export { checkTransformer, type TransformerSettings } from "./transformer.js";
export {
  agentWork,
  factorVaeWork,
  forecastWork,
  measureSpeed,
  plainSacWork,
  relationWork,
  type Sizes,
  sarlWork,
} from "./work.js";
