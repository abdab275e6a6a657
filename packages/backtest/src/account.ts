import type { Exchange } from "./exchange.js";

/** What a policy knows of its account at the close of a row. */
export interface TradingObservation {
  /** The row of the bars that has just closed. A policy may read rows up to this one. */
  readonly row: number;
  /** Each asset's share of the account's value. */
  readonly holdings: Float64Array;
  /** The share held as cash. */
  readonly cash: number;
}

/** One amount for each asset: shares to trade, money to trade, or the fraction of the account to hold. */
export interface Orders {
  readonly unit: "shares" | "money" | "weight";
  readonly amounts: Float64Array;
}

/** In lots. Without it, 0.3 / 0.1 would be cut to two lots. */
const LOT_ROUNDING = 1e-9;
/** As a fraction of the account. Smaller orders are rounding noise, and would be reported as trades. */
const DUST = 1e-12;

/** Cash and shares, with no shorting and no borrowing. Every strategy trades through this. */
export class TradingAccount {
  readonly #exchange: Exchange;
  readonly #buyers: Int32Array;
  readonly shares: Float64Array;
  row: number;
  cash: number;
  /** At the close of `row`. */
  value: number;

  /** The latest step's shares bought (above 0) or sold. */
  readonly traded: Float64Array;
  /** The prices at its fill; NaN for an asset that was not listed. */
  readonly prices: Float64Array;
  /** Its buys plus sells, in money. */
  tradedValue = 0;

  constructor(exchange: Exchange, row: number) {
    const width = exchange.symbols.length;
    this.#exchange = exchange;
    this.#buyers = new Int32Array(width);
    this.shares = new Float64Array(width);
    this.traded = new Float64Array(width);
    this.prices = new Float64Array(width);
    this.row = row;
    this.cash = exchange.initialCash;
    this.value = exchange.initialCash;
  }

  observe(): TradingObservation {
    const { row, shares, value } = this;
    const { marks } = this.#exchange;
    const holdings = new Float64Array(shares.length);
    for (let asset = 0; asset < shares.length; asset++) {
      if (shares[asset] > 0) holdings[asset] = (shares[asset] * marks[row * shares.length + asset]) / value;
    }
    return { row, holdings, cash: this.cash / value };
  }

  /** The account's value at the prices of the fill. */
  valueAtFill(): number {
    const { shares, prices } = this;
    let value = this.cash;
    for (let asset = 0; asset < shares.length; asset++) if (shares[asset] > 0) value += shares[asset] * prices[asset];
    return value;
  }

  /** Fills the orders decided at this row's close, sales first. What cannot be filled is cancelled. */
  trade(orders: Orders | undefined): void {
    const { shares, prices, traded } = this;
    const exchange = this.#exchange;
    const firstCell = this.row * shares.length;
    for (let asset = 0; asset < shares.length; asset++) prices[asset] = exchange.fillPrice(firstCell + asset);
    traded.fill(0);
    this.tradedValue = 0;
    if (!orders) return;

    const { unit, amounts } = orders;
    const value = this.valueAtFill();
    let buyers = 0;
    let cost = 0;
    for (let asset = 0; asset < shares.length; asset++) {
      let wanted = amounts[asset];
      if (unit === "money") wanted /= prices[asset];
      if (unit === "weight") wanted = (wanted * value) / prices[asset] - shares[asset];
      const sellsAll = wanted <= -shares[asset];
      if (!sellsAll && !(Math.abs(wanted) * prices[asset] > DUST * value)) continue;
      if (!exchange.canFill(firstCell + asset, wanted > 0 ? 1 : -1)) continue;
      if (wanted > 0) {
        traded[asset] = this.#inLots(asset, wanted);
        cost += traded[asset] * prices[asset] * (1 + exchange.feeRate);
        this.#buyers[buyers++] = asset;
      } else {
        this.#settle(asset, 0 - Math.min(shares[asset], sellsAll ? Infinity : this.#inLots(asset, -wanted)));
      }
    }
    this.#buy(orders, buyers, cost);
  }

  /** Moves to the next close. A held asset that has delisted becomes cash at its last price. */
  advance(onClosedOut?: (asset: number) => void): void {
    const { shares } = this;
    const { marks } = this.#exchange;
    const firstCell = ++this.row * shares.length;
    let invested = 0;
    for (let asset = 0; asset < shares.length; asset++) {
      if (shares[asset] === 0) continue;
      if (Number.isNaN(marks[firstCell + asset])) {
        this.cash += shares[asset] * this.prices[asset];
        shares[asset] = 0;
        onClosedOut?.(asset);
      } else {
        invested += shares[asset] * marks[firstCell + asset];
      }
    }
    this.value = this.cash + invested;
  }

  /** Short of cash, target weights all shrink alike; other orders are served largest first, then by column. */
  #buy({ unit, amounts }: Orders, count: number, cost: number): void {
    const { prices, traded } = this;
    const buyers = this.#buyers;
    const isShort = cost > this.cash;
    const portion = isShort && unit === "weight" ? this.cash / cost : 1;
    if (isShort && unit !== "weight") {
      const sizes = unit === "shares" ? traded : amounts;
      buyers.subarray(0, count).sort((a, b) => sizes[b] - sizes[a] || a - b);
    }
    for (let place = 0; place < count; place++) {
      const asset = buyers[place];
      const hasCash = this.cash > DUST * this.value;
      const affordable = hasCash ? this.cash / (prices[asset] * (1 + this.#exchange.feeRate)) : 0;
      this.#settle(asset, this.#inLots(asset, Math.min(portion * traded[asset], affordable)));
    }
  }

  #inLots(asset: number, shares: number): number {
    const lot = this.#exchange.lotShares[asset];
    return lot === 0 ? shares : Math.floor(shares / lot + LOT_ROUNDING) * lot;
  }

  #settle(asset: number, shares: number): void {
    const money = shares * this.prices[asset];
    this.traded[asset] = shares;
    this.shares[asset] += shares;
    this.tradedValue += Math.abs(money);
    // Spending the last of the cash can overshoot by a rounding error.
    this.cash = Math.max(0, this.cash - money - Math.abs(money) * this.#exchange.feeRate);
  }
}
