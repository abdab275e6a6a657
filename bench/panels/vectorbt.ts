import type { Attribution, Ledger } from "@rankfolio/backtest";

export const VECTORBT_SCRIPT = new URL("backtest.py", import.meta.url);

/** The portfolio's value after each row's trades, which is what vectorbt reports. It starts from 1. */
export function valuesAfterTrades({ returns, tradingCosts }: Ledger & Attribution): Float64Array {
  let value = 1;
  return returns.map((gain, row) => {
    const afterTrades = value * (1 - tradingCosts[row]);
    value *= 1 + gain;
    return afterTrades;
  });
}
