import { requireChoice, requireNumber, requirePositive } from "@rankfolio/core";
import type { Orders, TradingAccount } from "./account.js";
import { Exchange, type TradingOptions } from "./exchange.js";

/** How an action, one number a from -1 to 1 for each asset, becomes orders. */
export interface ActionOptions extends TradingOptions {
  /**
   * - "weights", the default: hold (a + 1) / N of the account in each of the N eligible assets, rescaled if above 1.
   * - "shares": trade a · maxOrderShares shares.
   * - "value": trade a · maxOrderFraction of the account's value.
   */
  readonly actions?: "weights" | "shares" | "value";
  /** Default 100. */
  readonly maxOrderShares?: number;
  /** Default 0.05. */
  readonly maxOrderFraction?: number;
}

export interface ActionMarket {
  readonly exchange: Exchange;
  /** The next call overwrites the result. */
  toOrders(action: ArrayLike<number>, account: TradingAccount): Orders;
}

/** A 32-bit tanh or softmax can pass 1 by about this much. */
export const FLOAT32_SLACK = 1e-5;
const UNITS = { weights: "weight", shares: "shares", value: "money" } as const;

export function actionMarket(options: ActionOptions): ActionMarket {
  const { actions = "weights", maxOrderShares = 100, maxOrderFraction = 0.05 } = options;
  requireChoice("actions", actions, ["weights", "shares", "value"]);
  requirePositive("maxOrderShares", maxOrderShares);
  requirePositive("maxOrderFraction", maxOrderFraction);
  const exchange = new Exchange(options, actions === "shares" ? 1 : 0);
  if (actions === "shares") {
    for (const lot of exchange.lotShares) requireNumber("maxOrderShares, to reach one lot,", maxOrderShares, lot);
  }
  const amounts = new Float64Array(exchange.symbols.length);
  const orders = { unit: UNITS[actions], amounts };

  function toOrders(action: ArrayLike<number>, { row, value }: TradingAccount): Orders {
    requireOneForEachAsset("action", action, exchange, row);
    const size = actions === "shares" ? maxOrderShares : actions === "value" ? maxOrderFraction * value : 1;
    for (let asset = 0; asset < amounts.length; asset++) {
      if (!(Math.abs(action[asset]) <= 1 + FLOAT32_SLACK)) {
        const where = `${exchange.symbols[asset]} on ${exchange.times[row]}`;
        throw new RangeError(`An action must be a number from -1 to 1, but that for ${where} is ${action[asset]}.`);
      }
      amounts[asset] = size * Math.max(-1, Math.min(1, action[asset]));
    }
    if (actions === "weights") toWeights(amounts, exchange, row);
    return orders;
  }

  return { exchange, toOrders };
}

export function requireOneForEachAsset(name: string, values: ArrayLike<number>, exchange: Exchange, row: number): void {
  const { symbols, times } = exchange;
  if (values?.length === symbols.length) return;
  throw new RangeError(
    `The ${name} on ${times[row]} must hold one number for each of ${symbols.length} assets, not ${values?.length}.`,
  );
}

/** Only eligible assets count, so all zeros mean equal weights, and an asset that lists later changes nothing now. */
function toWeights(amounts: Float64Array, exchange: Exchange, row: number): void {
  let eligible = 0;
  let total = 0;
  for (let asset = 0; asset < amounts.length; asset++) {
    const counts = exchange.isEligible(row * amounts.length + asset) ? 1 : 0;
    amounts[asset] = counts * (amounts[asset] + 1);
    eligible += counts;
    total += amounts[asset];
  }
  const divisor = Math.max(eligible, total, 1);
  for (let asset = 0; asset < amounts.length; asset++) amounts[asset] /= divisor;
}
