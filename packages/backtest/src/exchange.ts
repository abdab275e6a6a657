import { type RowRange, requireChoice, requireInteger, requireNumber, requirePositive } from "@rankfolio/core";
import { type Bars, checkBars, fillForward, type Panel, requireSameAxes } from "@rankfolio/data";

/** The market and the terms on which an account trades it. */
export interface TradingOptions {
  readonly bars: Bars;
  /** The fee, in basis points of the value traded. There is no default: state it, even if it is 0. */
  readonly costBps: number;
  /** The first decision is at the first row's close, and the last row's close ends the run. Default: every row. */
  readonly rows?: RowRange;
  /** Default "next-open". "same-close" trades at the very price that gave the signal. */
  readonly fill?: "next-open" | "same-close";
  /** Default 100,000. */
  readonly initialCash?: number;
  /** Orders are cut to whole lots: one size, or one for each symbol. 0 allows any fraction. Default 0, or 1 for share orders. */
  readonly lotShares?: number | ArrayLike<number>;
  /** The largest move from the last close that the exchange allows, as a fraction. In a panel, NaN is no limit. */
  readonly priceLimit?: number | Panel;
  /** Whether a bar with no volume is a halt, as by default, or can be traded. */
  readonly zeroVolume?: "halt" | "trade";
  /** A held asset with no close is frozen for this many rows, then becomes cash at its last price. Default 5. */
  readonly maxGapBars?: number;
  /** Rows × symbols. An asset with a 0 on the row of a decision is not bought, nor counted in equal weights. */
  readonly universe?: Uint8Array;
}

/** Limit prices are rounded to a tick, so a move this near to the limit has reached it. */
const LIMIT_REACHED = 0.98;

/** What can be traded on each row, and at what price. A cell is row × symbols + column, for the row of the decision. */
export class Exchange {
  readonly times: readonly string[];
  readonly symbols: readonly string[];
  readonly rows: RowRange;
  /** Rows from a decision to its fill. */
  readonly delayBars: 0 | 1;
  readonly feeRate: number;
  readonly initialCash: number;
  readonly lotShares: Float64Array;
  /** The last close; NaN before an asset lists and once it has delisted. */
  readonly marks: Float64Array;
  readonly #fillPrices: Float64Array;
  readonly #volumes: Float64Array | undefined;
  readonly #priceLimit: number | Panel;
  readonly #universe: Uint8Array | undefined;

  constructor(options: TradingOptions, defaultLotShares: number = 0) {
    const { bars, costBps, fill = "next-open", initialCash = 100_000, zeroVolume = "halt", maxGapBars } = options;
    const { lotShares = defaultLotShares, priceLimit, universe } = options;
    checkBars(bars);
    const { times, symbols } = bars.close;
    const { rows = { start: 0, end: times.length } } = options;
    requireInteger("rows.start", rows.start, 0, times.length);
    requireInteger("rows.end", rows.end, rows.start, times.length);
    requireNumber("costBps", costBps, 0, 9999);
    requireChoice("fill", fill, ["next-open", "same-close"]);
    requireChoice("zeroVolume", zeroVolume, ["halt", "trade"]);
    requirePositive("initialCash", initialCash);
    if (priceLimit !== undefined) checkPriceLimit(priceLimit, bars.close);
    if (universe && universe.length !== bars.close.values.length) {
      throw new RangeError(
        `universe must fill ${times.length} rows × ${symbols.length} symbols, but has ${universe.length} values.`,
      );
    }
    this.times = times;
    this.symbols = symbols;
    this.rows = rows;
    this.delayBars = fill === "next-open" ? 1 : 0;
    this.feeRate = costBps / 1e4;
    this.initialCash = initialCash;
    this.lotShares = lotSizes(lotShares, symbols);
    this.marks = fillForward(bars.close, { maxGapBars }).values;
    this.#fillPrices = (fill === "next-open" ? bars.open : bars.close).values;
    this.#volumes = zeroVolume === "halt" ? bars.volume.values : undefined;
    this.#priceLimit = priceLimit ?? NaN;
    this.#universe = universe;
    this.#requireSomethingToTrade();
  }

  /** Whether the asset is listed and in the universe, as known at the decision. */
  isEligible(cell: number): boolean {
    return !Number.isNaN(this.marks[cell]) && this.#universe?.[cell] !== 0;
  }

  /** The asset's price when orders fill; its last close if it has none then. */
  fillPrice(cell: number): number {
    return this.#fillPrices[this.#fillCell(cell)] || this.marks[cell];
  }

  /** Whether an order to buy (1) or to sell (-1) finds the other side. */
  canFill(cell: number, side: 1 | -1): boolean {
    const fillCell = this.#fillCell(cell);
    const price = this.#fillPrices[fillCell];
    // The bar's volume is not known at its open, but none all day means that there was no opening trade to join.
    if (Number.isNaN(price) || this.#volumes?.[fillCell] === 0) return false;
    if (side > 0 && !this.isEligible(cell)) return false;
    const limit = typeof this.#priceLimit === "number" ? this.#priceLimit : this.#priceLimit.values[fillCell];
    if (Number.isNaN(limit) || fillCell < this.symbols.length) return true;
    return !(side * (price / this.marks[fillCell - this.symbols.length] - 1) >= LIMIT_REACHED * limit);
  }

  /** The mean return, from this row's close to the next, of the eligible assets; 0 if there are none. */
  equalWeightReturn(row: number): number {
    const width = this.symbols.length;
    let total = 0;
    let count = 0;
    for (let cell = row * width; cell < (row + 1) * width; cell++) {
      if (!this.isEligible(cell)) continue;
      total += this.marks[cell + width] / this.marks[cell] - 1 || 0;
      count++;
    }
    return count === 0 ? 0 : total / count;
  }

  #fillCell(cell: number): number {
    return cell + this.delayBars * this.symbols.length;
  }

  /** Files with no opens, or with 0 for an unknown volume, would otherwise give a flat result and no reason. */
  #requireSomethingToTrade(): void {
    const { rows, symbols } = this;
    if (rows.end - rows.start < 2) {
      throw new RangeError(`Trading needs at least two rows, but the range has ${rows.end - rows.start}.`);
    }
    for (let cell = rows.start * symbols.length; cell < (rows.end - 1) * symbols.length; cell++) {
      const fillCell = this.#fillCell(cell);
      if (this.isEligible(cell) && this.#fillPrices[fillCell] > 0 && this.#volumes?.[fillCell] !== 0) return;
    }
    throw new RangeError(
      `Nothing can be traded from ${this.times[rows.start]} to ${this.times[rows.end - 1]}: no asset in the universe ` +
        `has a price to fill at and some volume. For bars without opens set fill to "same-close"; ` +
        `for bars whose volume is always 0 set zeroVolume to "trade".`,
    );
  }
}

function lotSizes(lotShares: number | ArrayLike<number>, symbols: readonly string[]): Float64Array {
  if (typeof lotShares !== "number" && lotShares.length !== symbols.length) {
    throw new RangeError(`lotShares has ${lotShares.length} sizes for ${symbols.length} symbols. Give one for each.`);
  }
  return Float64Array.from(symbols, (symbol, column) => {
    const size = typeof lotShares === "number" ? lotShares : lotShares[column];
    requireNumber(`lotShares of ${symbol}`, size, 0);
    return size;
  });
}

function checkPriceLimit(priceLimit: number | Panel, close: Panel): void {
  if (typeof priceLimit !== "number") requireSameAxes("priceLimit and bars", priceLimit, close);
  const limits = typeof priceLimit === "number" ? [priceLimit] : priceLimit.values;
  const wrong = limits.find((limit) => limit <= 0 || limit >= 1);
  if (wrong === undefined) return;
  throw new RangeError(`priceLimit must be a fraction between 0 and 1, such as 0.1 for 10%, but is ${wrong}.`);
}
