import type { TradingObservation } from "@rankfolio/backtest";
import type { Arrays, Shapes } from "@rankfolio/nn";
import type { ObservationCodec } from "@rankfolio/rl-sac";
import type { Market } from "../market.js";

export type AccountInput = "holdings" | "cash";

/** Replay keeps the row and the account's fractions. The market's inputs are gathered by that row for each batch. */
export function accountCodec<Input extends string>(
  { assets }: Market,
  shapes: Shapes<Input>,
  writeDay: (row: number, inputs: Arrays<Input>) => void,
): ObservationCodec<TradingObservation, Input | AccountInput> {
  return {
    storedSize: assets + 2,
    store({ row, cash, holdings }, stored) {
      stored.set([row, cash]);
      stored.set(holdings, 2);
    },
    inputs: { ...shapes, holdings: [assets], cash: [1] },
    gather(stored, inputs) {
      writeDay(stored[0], inputs);
      inputs.cash[0] = stored[1];
      inputs.holdings.set(stored.subarray(2));
    },
  };
}
