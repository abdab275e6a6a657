import type { RowRange } from "@rankfolio/core";
import { emptyPanel, type Panel, rowOf } from "@rankfolio/data";
import { columnsBySymbol, isDecision, reachableWeights } from "./orders.js";

/** Something that the strategy did not decide. */
export type BacktestEvent =
  /** A held asset had no price for too long, and became cash at its last price. */
  | { readonly kind: "closed-out"; readonly time: string; readonly symbol: string }
  /** All capital was lost. The return is -100% and nothing is held afterwards. */
  | { readonly kind: "ruined"; readonly time: string };

/** The prices and rows that a backtest trades. */
export interface Market {
  readonly prices: Panel;
  /** The rows on which it trades. Each has a next row. */
  readonly rows: RowRange;
  readonly periodsPerYear: number;
  readonly maxGapBars: number;
}

/** What happened on each trading row. A return is filed under the row it starts from. */
export interface Ledger {
  /** Held from each row to the next, as fractions of capital. */
  readonly weights: Panel;
  /** After costs. */
  readonly returns: Float64Array;
  readonly grossReturns: Float64Array;
  /** Value traded over capital, buys plus sells, measured against the drifted weights. */
  readonly turnover: Float64Array;
  readonly events: readonly BacktestEvent[];
}

/** Trades to each row's target weights at that row's prices, and holds them to the next row. */
export function simulate(targets: Panel, { prices, rows, maxGapBars }: Market, costBps: number): Ledger {
  const { symbols } = prices;
  const times = prices.times.slice(rows.start, rows.end);
  const weights = emptyPanel({ times, symbols });
  weights.values.fill(0);
  const returns = new Float64Array(times.length);
  const grossReturns = new Float64Array(times.length);
  const turnover = new Float64Array(times.length);
  const events: BacktestEvent[] = [];
  const held = new Float64Array(symbols.length);
  const lastPrices = rowOf(prices, rows.start).slice();
  const tieOrder = columnsBySymbol(symbols);
  const gapBars = new Int32Array(symbols.length);

  for (let step = 0; step < times.length; step++) {
    const row = rows.start + step;
    if (isDecision(rowOf(targets, row))) {
      const next = reachableWeights(held, rowOf(targets, row), rowOf(prices, row), tieOrder);
      turnover[step] = next.reduce((traded, weight, column) => traded + Math.abs(weight - held[column]), 0);
      held.set(next);
    }
    rowOf(weights, step).set(held);

    const nextPrices = rowOf(prices, row + 1);
    for (let column = 0; column < held.length; column++) {
      const price = nextPrices[column];
      if (Number.isNaN(price)) {
        if (++gapBars[column] <= maxGapBars || held[column] === 0) continue;
        held[column] = 0;
        events.push({ kind: "closed-out", time: prices.times[row + 1], symbol: symbols[column] });
        continue;
      }
      if (held[column] !== 0) {
        const profit = held[column] * (price / lastPrices[column] - 1);
        grossReturns[step] += profit;
        held[column] += profit;
      }
      lastPrices[column] = price;
      gapBars[column] = 0;
    }

    returns[step] = Math.max(-1, grossReturns[step] - costBps * 1e-4 * turnover[step]);
    if (returns[step] === -1) {
      events.push({ kind: "ruined", time: prices.times[row + 1] });
      break;
    }
    for (let column = 0; column < held.length; column++) held[column] /= 1 + returns[step];
  }
  return { weights, returns, grossReturns, turnover, events };
}
