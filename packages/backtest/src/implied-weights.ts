import { TradingAccount, type TradingObservation } from "./account.js";
import { type ActionOptions, actionMarket } from "./actions.js";

/**
 * The fractions of the account that an action leads to, were it filled at the close of the observation's row.
 * `initialCash` is the account's whole value. Halts and price limits play no part, since the next bar's are unknown.
 */
export function impliedWeights(
  action: ArrayLike<number>,
  { row, holdings, cash }: TradingObservation,
  options: Omit<ActionOptions, "rows" | "fill">,
): Float64Array {
  const atThisClose = { rows: undefined, fill: "same-close", zeroVolume: "trade", priceLimit: undefined } as const;
  const { exchange, toOrders } = actionMarket({ ...options, ...atThisClose });
  const account = new TradingAccount(exchange, row);
  const { shares, prices, value } = account;
  account.cash = cash * value;
  holdings.forEach((fraction, asset) => {
    if (fraction === 0) return;
    shares[asset] = (fraction * value) / exchange.marks[row * shares.length + asset];
    if (!Number.isNaN(shares[asset])) return;
    throw new RangeError(`${exchange.symbols[asset]} is held, but has no recent price on ${exchange.times[row]}.`);
  });
  account.trade(toOrders(action, account));
  const valueAfter = account.valueAtFill();
  return shares.map((count, asset) => (count * prices[asset]) / valueAfter || 0);
}
