import { requireNumber, sum } from "@rankfolio/core";
import type { Holdings } from "@rankfolio/data";

type BySymbol = Readonly<Record<string, number>>;

export interface Account {
  /** Symbols match in any letter case. */
  readonly holdings: Holdings;
  /** In the currency of the prices, the proceeds of short sales included. */
  readonly cash: number;
}

export interface RebalanceOptions extends Account {
  /** Target fractions of capital. A symbol that is left out is sold. */
  readonly weights: BySymbol;
  readonly prices: BySymbol;
  /** Capital is set aside for the cost of the orders. */
  readonly costBps: number;
  /** Positions are rounded towards zero to a multiple of this; 0 allows any fraction. Default 1. */
  readonly lotSize?: number;
}

export interface Order {
  readonly symbol: string;
  /** Above 0 to buy, below 0 to sell. */
  readonly quantity: number;
  readonly price: number;
  /** The position once the order is filled. */
  readonly target: number;
}

// Costs and the capital left after them depend on each other, and settle within a few rounds.
const COST_ROUNDS = 20;

/** The orders that take an account to its target weights, sales first. */
export function rebalanceOrders(options: RebalanceOptions): Order[] {
  const { prices, costBps, lotSize = 1 } = options;
  requireNumber("rebalanceOrders: costBps", costBps, 0);
  requireNumber("rebalanceOrders: lotSize", lotSize, 0);
  const { held, capital } = valued(options, prices);
  const weights = priced(options.weights, prices);
  const symbols = [...new Set([...held.keys(), ...weights.keys()])].sort();
  let investable = capital;
  const wanted = (symbol: string): number => ((weights.get(symbol) ?? 0) * investable) / prices[symbol];
  for (let round = 0; round < COST_ROUNDS; round++) {
    const traded = symbols.map((symbol) => Math.abs(wanted(symbol) - (held.get(symbol) ?? 0)) * prices[symbol]);
    investable = Math.max(0, capital - (costBps / 1e4) * sum(traded));
  }
  return symbols
    .map((symbol): Order => {
      const target = tidy(lotSize > 0 ? Math.trunc(tidy(wanted(symbol) / lotSize)) * lotSize : wanted(symbol));
      return { symbol, quantity: tidy(target - tidy(held.get(symbol) ?? 0)), price: prices[symbol], target };
    })
    .filter(({ quantity }) => quantity !== 0)
    .sort((a, b) => Math.sign(a.quantity) - Math.sign(b.quantity));
}

/** Each holding's fraction of the account's value. */
export function weightsOf(account: Account, prices: BySymbol): Record<string, number> {
  const { held, capital } = valued(account, prices);
  return Object.fromEntries([...held].map(([symbol, units]) => [symbol, (units * prices[symbol]) / capital]));
}

/** The cash plus the holdings at these prices. */
export function valueOfAccount(account: Account, prices: BySymbol): number {
  return valued(account, prices).capital;
}

function valued({ holdings, cash }: Account, prices: BySymbol): { held: Map<string, number>; capital: number } {
  requireNumber("cash", cash, -Infinity);
  const held = priced(holdings, prices);
  const capital = [...held].reduce((total, [symbol, units]) => total + units * prices[symbol], cash);
  if (capital > 0) return { held, capital };
  throw new RangeError(`The holdings and cash are worth ${capital}, so there is nothing to invest. Check the cash.`);
}

/** The amounts that are not zero, under the prices' spelling of each symbol. */
function priced(amounts: BySymbol, prices: BySymbol): Map<string, number> {
  const spellings = new Map(Object.keys(prices).map((symbol) => [symbol.toUpperCase(), symbol]));
  const found = new Map<string, number>();
  for (const [name, amount] of Object.entries(amounts)) {
    requireNumber(`The amount of ${name}`, amount, -Infinity);
    if (amount === 0) continue;
    const symbol = Object.hasOwn(prices, name) ? name : spellings.get(name.toUpperCase());
    if (symbol === undefined || !(prices[symbol] > 0)) {
      throw new RangeError(
        `There is no price for ${name}, so it cannot be valued or traded. Add one, or leave it out.`,
      );
    }
    found.set(symbol, (found.get(symbol) ?? 0) + amount);
  }
  return found;
}

/** Drops the rounding noise that would turn 3 lots into 2.9999999999999996, and -0 into an order. */
function tidy(value: number): number {
  return Number(value.toPrecision(13)) + 0;
}
