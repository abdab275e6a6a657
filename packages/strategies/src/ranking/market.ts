import {
  columnOf,
  dollarPrices,
  fillForward,
  isCurrencyCode,
  type Panel,
  periodsPerYear,
  type Quote,
  selectSymbols,
  tradingDays,
} from "@rankfolio/data";
import type { Delisting } from "@rankfolio/features";
import { carryOver } from "./carry.js";
import { exclusionTest, isSameSymbol } from "./symbols.js";

export interface MarketOptions {
  /** Which way exchange rates are quoted. Required when the symbols are currency codes; leave it out for prices. */
  readonly quote?: Quote;
  /** Symbols to leave out, in any letter case. */
  readonly exclude?: readonly string[];
  /** Interest rates in per cent a year, by symbol, with a USD column. Each holds until the next, for up to a year. */
  readonly rates?: Panel;
  readonly delistings?: readonly Delisting[];
}

/** What the ranking strategies trade. Plain data. */
export interface RankMarket {
  /** In dollars, on trading days, with short gaps filled. */
  readonly prices: Panel;
  /** Each asset's interest rate less the dollar's, as a fraction a year; 0 where either is unknown. */
  readonly carry?: Panel;
  readonly delistings?: readonly Delisting[];
  readonly periodsPerYear: number;
}

/** The data is exchange rates, and nothing says which way they are quoted. */
export class MissingQuoteError extends RangeError {
  constructor(spelled: string = "quote") {
    super(
      `The symbols are currency codes. Set ${spelled} to per-usd if the rates are units per dollar (JPY 150), ` +
        "or to in-usd if they are dollars per unit (EUR 1.10).",
    );
  }
}

/** Picks the assets and trading days. The notes say what was left out. */
export function prepareMarket(data: Panel, options: MarketOptions = {}): { market: RankMarket; notes: string[] } {
  const { quote, rates } = options;
  if (!quote && 2 * data.symbols.filter(isCurrencyCode).length > data.symbols.length) throw new MissingQuoteError();
  const notes: string[] = [];
  const chosen = selectSymbols(data, chooseSymbols(data, options, notes));
  const filled = fillForward(tradingDays(chosen, { weekends: quote ? "drop" : "keep" }));
  if (filled.times.length < 2) throw new RangeError("Too little history: fewer than two rows have prices to rank.");
  const prices = quote ? dollarPrices(filled, quote) : filled;
  const delistings = options.delistings?.filter(({ symbol }) => prices.symbols.includes(symbol));
  const carry = rates && carryOver(prices, rates);
  return {
    market: { prices, carry: carry?.carry, delistings, periodsPerYear: periodsPerYear(prices.times) },
    notes: [...notes, ...(carry?.notes ?? [])],
  };
}

/** Sorted, so that the order of a file's columns cannot change a result. */
function chooseSymbols(data: Panel, { exclude = [], quote }: MarketOptions, notes: string[]): string[] {
  const isExcluded = exclusionTest(exclude, data.symbols, "the data has no such symbol");
  const symbols = data.symbols.toSorted().filter((symbol) => {
    if (isExcluded(symbol)) return false;
    const reason =
      (quote && isSameSymbol(symbol, "USD") && "it is the unit of account") ||
      (columnOf(data, symbol).every(Number.isNaN) && "it has no prices");
    if (reason) notes.push(`Skipped ${symbol}: ${reason}.`);
    return !reason;
  });
  if (symbols.length > 1) return symbols;
  throw new RangeError(`Ranking needs at least two assets with prices, and the data has ${symbols.length}.`);
}
