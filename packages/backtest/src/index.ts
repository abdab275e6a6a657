export type { TradingObservation } from "./account.js";
export type { ActionOptions } from "./actions.js";
export { type BacktestOptions, type BacktestResult, backtest } from "./backtest.js";
export type { TradingOptions } from "./exchange.js";
export { meanPerformance, type Performance, summarizeBacktest } from "./performance.js";
export {
  type RunOptions,
  runBuyAndHold,
  runPolicy,
  runWeights,
  type Trade,
  type TradingPolicy,
  type TradingResult,
} from "./run-trading.js";
export type { BacktestEvent, Ledger, Market } from "./simulate.js";
export { assetVolatilityTarget, portfolioVolatilityTarget, type Sizing, type VolatilityTarget } from "./sizing.js";
export { type TopBottomOptions, topBottom } from "./top-bottom.js";
export { type TradingEnvironmentOptions, type TradingOutcome, tradingEnvironment } from "./trading-environment.js";
