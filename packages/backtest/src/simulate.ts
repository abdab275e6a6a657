import type { RowRange } from "@rankfolio/core";
import { type Panel, rowOf } from "@rankfolio/data";
import type { SettledPrices } from "@rankfolio/features";
import type { CostModel } from "./costs.js";
import { columnsBySymbol, isDecision, reachableWeights } from "./orders.js";

/** Something that the strategy did not decide. */
export type BacktestEvent =
  /** A held asset had no price for too long, and became cash at its last price. */
  | { readonly kind: "closed-out"; readonly time: string; readonly symbol: string }
  /** A held asset earned its final return, and became cash. */
  | { readonly kind: "delisted"; readonly time: string; readonly symbol: string }
  /** All capital was lost. The return is -100% and nothing is held afterwards. */
  | { readonly kind: "ruined"; readonly time: string };

/** The prices and rows that a backtest trades. */
export interface Market extends SettledPrices {
  /** The rows on which it trades. Each has a next row. */
  readonly rows: RowRange;
  readonly periodsPerYear: number;
  readonly maxGapBars: number;
}

/** What happened on each trading row. A return is filed under the row it starts from. */
export interface Ledger {
  /** Held from each row to the next, as fractions of capital. */
  readonly weights: Panel;
  /** After all costs. */
  readonly returns: Float64Array;
  /** Before the costs of trading, but after those of holding. */
  readonly grossReturns: Float64Array;
  /** Value traded over capital, buys plus sells, measured against the drifted weights. */
  readonly turnover: Float64Array;
  readonly events: readonly BacktestEvent[];
}

/** Where the returns came from. All are fractions of the capital on their row. */
export interface Attribution {
  /** Above 0 for a purchase, below 0 for a sale. */
  readonly trades: Panel;
  /** Each asset's profit after its own costs. A row adds up to that row's return. */
  readonly contributions: Panel;
  /** Fees, spread and impact. */
  readonly tradingCosts: Float64Array;
  /** Borrow fees and funding, less carry; below 0 when holding paid. */
  readonly holdingCosts: Float64Array;
}

/** Trades to each row's target weights at that row's prices, and holds them to the next row. */
export function simulate(targets: Panel, market: Market, costs: CostModel): Ledger & Attribution {
  const { prices, rows } = market;
  const { symbols } = prices;
  const times = prices.times.slice(rows.start, rows.end);
  const zeros = (): Panel => ({ times, symbols, values: new Float64Array(times.length * symbols.length) });
  const [weights, trades, contributions] = [zeros(), zeros(), zeros()];
  const [returns, grossReturns, turnover, tradingCosts, holdingCosts] = Array.from(
    { length: 5 },
    () => new Float64Array(times.length),
  );
  const book = new Book(market);
  const { held, events } = book;
  const tieOrder = columnsBySymbol(symbols);
  let growth = 1;

  for (let step = 0; step < times.length; step++) {
    const row = rows.start + step;
    const target = rowOf(targets, row);
    const next = isDecision(target) ? reachableWeights(held, target, rowOf(prices, row), tieOrder) : held;
    for (let column = 0, cell = step * held.length; column < held.length; column++, cell++) {
      const weight = next[column];
      if (weight === 0 && held[column] === 0) continue;
      const trade = weight - held[column];
      const tradingCost = trade === 0 ? 0 : costs.ofTrade(row, column, Math.abs(trade), growth);
      const profit = book.hold(row, column, weight);
      const holdingCost = weight === 0 ? 0 : costs.ofHolding(row, column, weight, weight + profit);
      weights.values[cell] = weight;
      trades.values[cell] = trade;
      contributions.values[cell] = profit - holdingCost - tradingCost;
      turnover[step] += Math.abs(trade);
      grossReturns[step] += profit - holdingCost;
      tradingCosts[step] += tradingCost;
      holdingCosts[step] += holdingCost;
    }

    const gain = grossReturns[step] - tradingCosts[step];
    returns[step] = Math.max(-1, gain);
    if (gain <= -1) {
      // Only the capital can be lost, so the assets share that loss.
      rowOf(contributions, step).set(rowOf(contributions, step).map((share) => share / -gain));
      events.push({ kind: "ruined", time: prices.times[row + 1] });
      break;
    }
    growth *= 1 + gain;
    for (let column = 0; column < held.length; column++) held[column] /= 1 + gain;
  }
  return { weights, returns, grossReturns, turnover, events, trades, contributions, tradingCosts, holdingCosts };
}

/** The open positions, as they drift with prices, halts and delistings. */
class Book {
  readonly held: Float64Array;
  readonly events: BacktestEvent[] = [];
  readonly #market: Market;
  /** The row of each holding's latest price. */
  readonly #pricedRows: Int32Array;

  constructor(market: Market) {
    this.#market = market;
    this.held = new Float64Array(market.prices.symbols.length);
    this.#pricedRows = new Int32Array(this.held.length);
  }

  /** Holds `weight` of one asset from `row` to the next, and returns the profit. */
  hold(row: number, column: number, weight: number): number {
    const { prices, payoutRows, finalReturns, maxGapBars } = this.#market;
    const width = this.held.length;
    this.held[column] = weight;
    if (weight === 0) return 0;
    if (row + 1 === payoutRows[column]) {
      this.#close("delisted", row + 1, column);
      return weight * finalReturns[column];
    }
    if (!Number.isNaN(prices.values[row * width + column])) this.#pricedRows[column] = row;
    const price = prices.values[(row + 1) * width + column];
    if (Number.isNaN(price)) {
      if (row + 1 - this.#pricedRows[column] > maxGapBars) this.#close("closed-out", row + 1, column);
      return 0;
    }
    const profit = weight * (price / prices.values[this.#pricedRows[column] * width + column] - 1);
    this.held[column] += profit;
    return profit;
  }

  #close(kind: "delisted" | "closed-out", row: number, column: number): void {
    const { times, symbols } = this.#market.prices;
    this.held[column] = 0;
    this.events.push({ kind, time: times[row], symbol: symbols[column] });
  }
}
