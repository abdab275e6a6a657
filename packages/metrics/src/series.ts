import { requireChoice, requirePositive } from "@rankfolio/core";

export interface SeriesOptions {
  /** What to do with a NaN return: refuse it (the default), leave its period out, or count it as 0. */
  readonly missing?: "throw" | "drop" | "zero";
}

export interface AnnualOptions extends SeriesOptions {
  /** 252 for a 5-day calendar, 365 for a 7-day one, 52 for weeks, 12 for months. */
  readonly periodsPerYear: number;
}

export interface ExcessOptions extends AnnualOptions {
  /** A fraction a year (0.05 is 5%), compounded down to one period. Default 0. */
  readonly annualRiskFreeRate?: number;
}

/** Checks series of equal length, given by name, and applies the policy for NaN. A period is dropped from all or none. */
export function checkedSeries(
  caller: string,
  series: Readonly<Record<string, ArrayLike<number>>>,
  { missing = "throw" }: SeriesOptions = {},
): Float64Array[] {
  requireChoice(`${caller}: missing`, missing, ["throw", "drop", "zero"]);
  requireSameLength(caller, series);
  const gaps = new Set<number>();
  const copies = Object.entries(series).map(([name, values]) => {
    const copy = new Float64Array(values.length);
    for (let index = 0; index < copy.length; index++) {
      const value = values[index];
      if (Number.isFinite(value)) copy[index] = value;
      else if (!Number.isNaN(value)) {
        throw new RangeError(
          `${caller}: ${name}[${index}] must be a finite number, but is the ${typeof value} ${value}.`,
        );
      } else if (missing === "throw") {
        throw new RangeError(`${caller}: ${name}[${index}] is NaN. Set missing to "drop" or "zero" to allow gaps.`);
      } else if (missing === "drop") gaps.add(index);
    }
    return copy;
  });
  return gaps.size === 0 ? copies : copies.map((copy) => copy.filter((_, index) => !gaps.has(index)));
}

export function checkedReturns(caller: string, returns: ArrayLike<number>, options?: SeriesOptions): Float64Array {
  return checkedSeries(caller, { returns }, options)[0];
}

export function requireSameLength(caller: string, series: Readonly<Record<string, ArrayLike<number>>>): void {
  const entries = Object.entries(series);
  const [firstName, first] = entries[0];
  for (const [name, values] of entries) {
    if (!Number.isInteger(values?.length)) throw new TypeError(`${caller}: ${name} must be an array of numbers.`);
    if (values.length === first.length) continue;
    throw new RangeError(`${caller}: ${firstName} has ${first.length} values, but ${name} has ${values.length}.`);
  }
}

/** JavaScript callers can leave the options out, and no calendar is a safe guess. */
export function checkedPeriods(caller: string, options: AnnualOptions | undefined): number {
  if (options?.periodsPerYear === undefined) {
    throw new TypeError(
      `${caller} needs { periodsPerYear }: 252 for a 5-day calendar, 365 for a 7-day one, 52 for weeks, 12 for months.`,
    );
  }
  requirePositive(`${caller}: periodsPerYear`, options.periodsPerYear);
  return options.periodsPerYear;
}

/** The risk-free rate for one period. */
export function periodRate(caller: string, options: ExcessOptions): number {
  const periodsPerYear = checkedPeriods(caller, options);
  const { annualRiskFreeRate = 0 } = options;
  if (!Number.isFinite(annualRiskFreeRate) || annualRiskFreeRate <= -1) {
    throw new RangeError(`${caller}: annualRiskFreeRate must be a fraction above -1, but is ${annualRiskFreeRate}.`);
  }
  return Math.expm1(Math.log1p(annualRiskFreeRate) / periodsPerYear);
}

export function excessReturns(caller: string, returns: ArrayLike<number>, options: ExcessOptions): Float64Array {
  const rate = periodRate(caller, options);
  return checkedReturns(caller, returns, options).map((value) => value - rate);
}
