import {
  createRandom,
  deriveSeed,
  type Environment,
  requireChoice,
  requireInteger,
  requirePositive,
} from "@rankfolio/core";
import { TradingAccount, type TradingObservation } from "./account.js";
import { type ActionOptions, actionMarket } from "./actions.js";

/** What one step brought, from the close of `row` to the next close. */
export interface TradingOutcome {
  readonly row: number;
  /** After fees. */
  readonly portfolioReturn: number;
  /** The mean return of the eligible assets, with no fees. */
  readonly equalWeightReturn: number;
  /** Buys plus sells, over the account's value at the decision. */
  readonly turnover: number;
}

export interface TradingEnvironmentOptions extends ActionOptions {
  /** Default "return". "excess" is the return less the equal-weight return. A function should keep no state. */
  readonly reward?: "return" | "excess" | ((outcome: TradingOutcome) => number);
  /** Multiplies the reward. Default 1. */
  readonly rewardScale?: number;
  /** When given, an episode starts on a random row and lasts at most this many steps. By default it covers `rows`. */
  readonly episodeBars?: number;
}

const REWARDS = {
  return: (outcome: TradingOutcome): number => outcome.portfolioReturn,
  excess: (outcome: TradingOutcome): number => outcome.portfolioReturn - outcome.equalWeightReturn,
};

/** A long-only account that an agent trades once a bar. Each episode starts in cash. */
export function tradingEnvironment(options: TradingEnvironmentOptions): Environment<TradingObservation> {
  const { reward = "return", rewardScale = 1, episodeBars } = options;
  if (typeof reward !== "function") requireChoice("reward", reward, ["return", "excess"]);
  requirePositive("rewardScale", rewardScale);
  if (episodeBars !== undefined) requireInteger("episodeBars", episodeBars, 1);
  const rewardOf = typeof reward === "function" ? reward : REWARDS[reward];
  const { exchange, toOrders } = actionMarket(options);
  const { start, end } = exchange.rows;
  let account: TradingAccount | undefined;
  let lastRow = end - 1;

  return {
    actionSize: exchange.symbols.length,

    reset(seed) {
      const random = createRandom(deriveSeed(seed, "tradingEnvironment"));
      const firstRow = episodeBars === undefined ? start : start + random.integer(end - 1 - start);
      lastRow = Math.min(firstRow + (episodeBars ?? Infinity), end - 1);
      account = new TradingAccount(exchange, firstRow);
      return account.observe();
    },

    step(action) {
      if (!account || account.row === lastRow) throw new Error("No episode is running. Call reset(seed) before step.");
      const { row, value } = account;
      account.trade(toOrders(action, account));
      account.advance();
      const earned = rewardOf({
        row,
        portfolioReturn: account.value / value - 1,
        equalWeightReturn: exchange.equalWeightReturn(row),
        turnover: account.tradedValue / value,
      });
      if (!Number.isFinite(earned)) {
        throw new RangeError(`The reward on ${exchange.times[row]} must be a finite number, but is ${earned}.`);
      }
      // The data can run out, but an account that never borrows cannot: no episode terminates.
      const truncated = account.row === lastRow;
      return { observation: account.observe(), reward: rewardScale * earned, terminated: false, truncated };
    },
  };
}
