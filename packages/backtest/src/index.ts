export type { TradingObservation } from "./account.js";
export type { ActionOptions } from "./actions.js";
export { compareWithBenchmark, contributionBySymbol, type RelativePerformance } from "./attribution.js";
export { type BacktestOptions, type BacktestResult, backtest } from "./backtest.js";
export { capLeverage, capPositions, type PositionCap } from "./caps.js";
export { ACCRUAL_DAYS_PER_YEAR, type ByAsset, type CostOptions, type Impact } from "./costs.js";
export type { TradingOptions } from "./exchange.js";
export { impliedWeights } from "./implied-weights.js";
export { breakEvenBps, meanPerformance, type Performance, summarizeBacktest } from "./performance.js";
export {
  equalWeights,
  type QuantileOptions,
  quantileWeights,
  type RuleOptions,
  rankWeights,
  type TopBottomOptions,
  topBottom,
} from "./ranked-weights.js";
export {
  type Account,
  type Order,
  type RebalanceOptions,
  rebalanceOrders,
  valueOfAccount,
  weightsOf,
} from "./rebalance.js";
export {
  type RunOptions,
  runBuyAndHold,
  runPolicy,
  runWeights,
  type Trade,
  type TradingPolicy,
  type TradingResult,
} from "./run-trading.js";
export type { Attribution, BacktestEvent, Ledger, Market } from "./simulate.js";
export { assetVolatilityTarget, portfolioVolatilityTarget, type Sizing, type VolatilityTarget } from "./sizing.js";
export { smoothScores } from "./smoothing.js";
export { type TradingEnvironmentOptions, type TradingOutcome, tradingEnvironment } from "./trading-environment.js";
