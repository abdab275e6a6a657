import { requireNumber, requirePositive } from "@rankfolio/core";
import { type Axes, DAY_MS, epochMs, type Panel, requireSameAxes } from "@rankfolio/data";

/** The money market's year, over which interest accrues by default. */
export const ACCRUAL_DAYS_PER_YEAR: number = 360;

/** One number for all assets, one for each symbol, or one for each time and symbol. */
export type ByAsset = number | Readonly<Record<string, number>> | Panel;

/** A trade moves its price by coefficient × volatility × √(its value / the bar's traded value). */
export interface Impact {
  /** The portfolio's starting value, in the currency of `tradedValue`. It compounds with the returns. */
  readonly capital: number;
  /** The money that changes hands in a usual bar, such as a trailing mean of price × volume. */
  readonly tradedValue: ByAsset;
  /** Per bar, as `ewmVolatility` gives. */
  readonly volatility: ByAsset;
  /** Default 1. */
  readonly coefficient?: number;
}

export interface CostOptions {
  /** The cost of trading, in basis points of the value traded. There is no default: state it, even if it is 0. */
  readonly costBps: ByAsset;
  /** The whole bid-ask spread. Each trade pays half. */
  readonly spreadBps?: ByAsset;
  readonly impact?: Impact;
  /** Paid on short positions. */
  readonly borrowBpsPerYear?: ByAsset;
  /** Earned by longs and paid by shorts, as a fraction: a rate difference, or a yield. A missing one is 0. */
  readonly carryPerYear?: ByAsset;
  /** Borrow fees and carry accrue by calendar day, over a year of this many. Default 360. */
  readonly accrualDaysPerYear?: number;
  /** The fraction that longs pay shorts, on the row where it falls due, if they were held into it. A missing one is 0. */
  readonly fundingRate?: ByAsset;
}

/** Costs as fractions of the capital on `row`. */
export interface CostModel {
  /** `growth` is that capital over the starting one. */
  ofTrade(row: number, column: number, size: number, growth: number): number;
  /** For holding to the next row, over which the position moves from `weight` to `endWeight`. */
  ofHolding(row: number, column: number, weight: number, endWeight: number): number;
}

type Lookup = (row: number, column: number) => number;

const BASIS_POINT = 1e-4;
const RULES = {
  cost: { needs: "a number of at least 0", holds: (value: number): boolean => value >= 0, missing: NaN },
  size: { needs: "a number above 0", holds: (value: number): boolean => value > 0, missing: NaN },
  rate: { needs: "a finite number", holds: (): boolean => true, missing: 0 },
};

export function costModel(axes: Axes, options: CostOptions): CostModel {
  const { accrualDaysPerYear = ACCRUAL_DAYS_PER_YEAR } = options;
  requirePositive("backtest: accrualDaysPerYear", accrualDaysPerYear);
  const fee = lookup(axes, "costBps", options.costBps, "cost");
  const spread = lookup(axes, "spreadBps", options.spreadBps ?? 0, "cost");
  const impactOf = options.impact && impactModel(axes, options.impact);
  const borrow = lookup(axes, "borrowBpsPerYear", options.borrowBpsPerYear ?? 0, "cost");
  const carry = lookup(axes, "carryPerYear", options.carryPerYear ?? 0, "rate");
  const funding = lookup(axes, "fundingRate", options.fundingRate ?? 0, "rate");
  const years = axes.times.map((time) => epochMs(time) / DAY_MS / accrualDaysPerYear);
  return {
    ofTrade(row, column, size, growth): number {
      const quoted = (fee(row, column) + spread(row, column) / 2) * BASIS_POINT;
      return size * (quoted + (impactOf?.(row, column, size * growth) ?? 0));
    },
    ofHolding(row, column, weight, endWeight): number {
      const yearly = carry(row, column) + (weight < 0 ? borrow(row, column) * BASIS_POINT : 0);
      return endWeight * funding(row + 1, column) - weight * yearly * (years[row + 1] - years[row]);
    },
  };
}

function impactModel(axes: Axes, impact: Impact): (row: number, column: number, share: number) => number {
  const { capital, coefficient = 1 } = impact;
  requirePositive("backtest: impact.capital", capital);
  requireNumber("backtest: impact.coefficient", coefficient, 0);
  const tradedValue = lookup(axes, "impact.tradedValue", impact.tradedValue, "size");
  const volatility = lookup(axes, "impact.volatility", impact.volatility, "cost");
  return (row, column, share) =>
    coefficient * volatility(row, column) * Math.sqrt((share * capital) / tradedValue(row, column));
}

/** A value is checked when it is needed, so that assets which are never held need none. */
function lookup(axes: Axes, name: string, source: ByAsset, rule: keyof typeof RULES): Lookup {
  const { needs, holds, missing } = RULES[rule];
  const isSound = (value: number): boolean => Number.isFinite(value) && holds(value);
  if (typeof source !== "object" || source === null) {
    if (isSound(source)) return () => source;
    throw new RangeError(`backtest: ${name} must be ${needs}, but is ${source}.`);
  }
  const read = cellReader(axes, name, source);
  return (row, column) => {
    const given = read(row, column);
    const value = Number.isNaN(given) ? missing : given;
    if (isSound(value)) return value;
    throw new RangeError(
      `backtest: ${name} must be ${needs} for ${axes.symbols[column]} on ${axes.times[row]}, but is ` +
        `${Number.isNaN(given) ? "missing" : given}. Give a value there, or leave the asset out of the universe.`,
    );
  };
}

function cellReader(axes: Axes, name: string, source: Exclude<ByAsset, number>): Lookup {
  if (isPanel(source)) {
    requireSameAxes(`backtest: ${name}`, axes, source);
    return (row, column) => source.values[row * axes.symbols.length + column];
  }
  if (!axes.symbols.some((symbol) => Object.hasOwn(source, symbol))) {
    throw new RangeError(`backtest: ${name} names none of the symbols, such as ${axes.symbols[0]}.`);
  }
  const bySymbol = axes.symbols.map((symbol) => (Object.hasOwn(source, symbol) ? source[symbol] : NaN));
  return (_, column) => bySymbol[column];
}

function isPanel(source: Exclude<ByAsset, number>): source is Panel {
  return source.values instanceof Float64Array;
}
