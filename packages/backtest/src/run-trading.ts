import { reportProgress, requireInteger, requirePositive, sum, type TaskOptions } from "@rankfolio/core";
import { type Panel, periodsPerYear, requireSameAxes, rowOf } from "@rankfolio/data";
import { type Orders, TradingAccount, type TradingObservation } from "./account.js";
import { type ActionOptions, actionMarket, FLOAT32_SLACK, requireOneForEachAsset } from "./actions.js";
import type { BacktestResult } from "./backtest.js";
import { Exchange, type TradingOptions } from "./exchange.js";
import { columnsBySymbol, isDecision, reachableWeights } from "./orders.js";
import type { BacktestEvent } from "./simulate.js";

export interface Trade {
  /** The bar on which it was filled. */
  readonly time: string;
  readonly symbol: string;
  /** Above 0 for a purchase, below 0 for a sale. */
  readonly shares: number;
  readonly price: number;
  readonly fee: number;
}

/** Each step is filed under the row of its decision; `weights` are those just after its fill. */
export interface TradingResult extends BacktestResult {
  /** The account's value at the close of each row: the initial cash, then one value for each return. */
  readonly values: Float64Array;
  readonly trades: readonly Trade[];
}

export interface RunOptions extends TradingOptions, TaskOptions {
  /** By default it follows from the calendar. */
  readonly periodsPerYear?: number;
}

/** Gives one number for each asset, or `undefined` to leave the account as it is. */
export type TradingPolicy = (
  observation: TradingObservation,
) => ArrayLike<number> | undefined | Promise<ArrayLike<number> | undefined>;

const PROGRESS_BARS = 64;

/** Trades a policy's actions once over the rows, exactly as `tradingEnvironment` would. */
export async function runPolicy(policy: TradingPolicy, options: RunOptions & ActionOptions): Promise<TradingResult> {
  const { exchange, toOrders } = actionMarket(options);
  return run(exchange, options, async (account) => {
    const action = await policy(account.observe());
    return action === undefined ? undefined : toOrders(action, account);
  });
}

/**
 * Trades to target fractions of the account, filed under the row where they were decided. NaN is 0, and a whole row
 * of NaN is no decision. With `rebalanceBars`, only every so many rows decide, counted from the first.
 */
export async function runWeights(
  weights: Panel | TradingPolicy,
  options: RunOptions & { readonly rebalanceBars?: number },
): Promise<TradingResult> {
  const { rebalanceBars = 1 } = options;
  requireInteger("rebalanceBars", rebalanceBars, 1);
  const exchange = new Exchange(options);
  if (typeof weights !== "function") requireSameAxes("runWeights", weights, exchange);
  return run(exchange, options, async (account) => {
    const { row } = account;
    if ((row - exchange.rows.start) % rebalanceBars !== 0) return undefined;
    const targets = typeof weights === "function" ? await weights(account.observe()) : rowOf(weights, row);
    return targets === undefined ? undefined : weightOrders(targets, exchange, account);
  });
}

/** Puts equal money in each asset eligible on the first row, and never sells. A blocked purchase waits its turn. */
export async function runBuyAndHold(options: RunOptions): Promise<TradingResult> {
  const exchange = new Exchange(options);
  const { symbols, rows, initialCash, feeRate } = exchange;
  const chosen = Float64Array.from(symbols, (_, asset) =>
    Number(exchange.isEligible(rows.start * symbols.length + asset)),
  );
  const count = sum(chosen);
  if (count === 0) {
    throw new RangeError(`No asset is eligible on ${exchange.times[rows.start]}. Start buy-and-hold on a later row.`);
  }
  const amounts = chosen.map((one) => (one * initialCash) / (count * (1 + feeRate)));
  return run(exchange, options, ({ traded }) => {
    for (let asset = 0; asset < amounts.length; asset++) if (traded[asset] > 0) amounts[asset] = 0;
    return { unit: "money", amounts };
  });
}

function weightOrders(targets: ArrayLike<number>, exchange: Exchange, account: TradingAccount): Orders | undefined {
  const { row } = account;
  requireOneForEachAsset("weights", targets, exchange, row);
  const weights = Float64Array.from(targets);
  if (!isDecision(weights)) return undefined;
  const amounts = weights.map((weight) => weight || 0);
  const short = amounts.findIndex((weight) => weight < 0);
  const total = sum(amounts);
  if (short < 0 && total <= 1 + FLOAT32_SLACK)
    return { unit: "weight", amounts: withoutDisplaced(amounts, exchange, account) };
  const problem = short < 0 ? `add up to ${total}` : `give ${exchange.symbols[short]} ${amounts[short]}`;
  throw new RangeError(
    `The weights on ${exchange.times[row]} ${problem}, but this account neither borrows nor sells short. ` +
      "Keep them from 0 to a sum of 1, or use backtest().",
  );
}

/** A holding that cannot be sold keeps its place and one newcomer gives way, so a top-k book stays at k names. */
function withoutDisplaced(targets: Float64Array, exchange: Exchange, account: TradingAccount): Float64Array {
  const { row, holdings } = account.observe();
  const prices = targets.map((target, asset) => {
    const cell = row * targets.length + asset;
    return target === 0 && holdings[asset] > 0 && !exchange.canFill(cell, -1) ? NaN : exchange.marks[cell];
  });
  const reachable = reachableWeights(holdings, targets, prices, columnsBySymbol(exchange.symbols));
  return targets.map((target, asset) => (reachable[asset] === 0 ? 0 : target));
}

async function run(
  exchange: Exchange,
  options: RunOptions,
  decide: (account: TradingAccount) => Orders | undefined | Promise<Orders | undefined>,
): Promise<TradingResult> {
  const { symbols, rows, feeRate } = exchange;
  const periods = options.periodsPerYear ?? periodsPerYear(exchange.times);
  requirePositive("periodsPerYear", periods);
  const times = exchange.times.slice(rows.start, rows.end - 1);
  const weights = { times, symbols, values: new Float64Array(times.length * symbols.length) };
  const [returns, grossReturns, turnover] = Array.from({ length: 3 }, () => new Float64Array(times.length));
  const values = new Float64Array(times.length + 1).fill(exchange.initialCash);
  const trades: Trade[] = [];
  const events: BacktestEvent[] = [];
  const account = new TradingAccount(exchange, rows.start);

  for (let step = 0; step < times.length; step++) {
    if (step % PROGRESS_BARS === 0) await reportProgress(options, step / times.length, "trading");
    account.trade(await decide(account));
    const time = exchange.times[account.row + exchange.delayBars];
    const valueAtFill = account.valueAtFill();
    symbols.forEach((symbol, asset) => {
      const price = account.prices[asset];
      const shares = account.traded[asset];
      if (shares !== 0) trades.push({ time, symbol, shares, price, fee: Math.abs(shares) * price * feeRate });
      weights.values[step * symbols.length + asset] = (account.shares[asset] * price) / valueAtFill || 0;
    });
    account.advance((asset) => {
      events.push({ kind: "closed-out", time: exchange.times[account.row], symbol: symbols[asset] });
    });
    values[step + 1] = account.value;
    returns[step] = account.value / values[step] - 1;
    turnover[step] = account.tradedValue / values[step];
    grossReturns[step] = returns[step] + feeRate * turnover[step];
  }
  await reportProgress(options, 1, "trading");
  return { times, periodsPerYear: periods, weights, returns, grossReturns, turnover, events, values, trades };
}
