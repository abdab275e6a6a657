export { type BacktestOptions, type BacktestResult, backtest } from "./backtest.js";
export { meanPerformance, type Performance, summarizeBacktest } from "./performance.js";
export type { BacktestEvent, Ledger, Market } from "./simulate.js";
export { assetVolatilityTarget, portfolioVolatilityTarget, type Sizing, type VolatilityTarget } from "./sizing.js";
export { type TopBottomOptions, topBottom } from "./top-bottom.js";
