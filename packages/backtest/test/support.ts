import { type BacktestOptions, backtest } from "@rankfolio/backtest";
import { table } from "../../../test/support/panels.js";

/** Trades at once and for nothing. Rows of weights that are left out are no decision. */
export function run(prices: number[][], weights: number[][], options: Partial<BacktestOptions> = {}) {
  const padded = prices.map((row, index) => weights[index] ?? row.map(() => NaN));
  return backtest({ prices: table(prices), weights: table(padded), costBps: 0, delayBars: 0, ...options });
}
