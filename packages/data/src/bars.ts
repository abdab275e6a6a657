import { type Panel, requireSameAxes } from "./panel.js";

/** Five panels on the same axes. */
export interface Bars {
  readonly open: Panel;
  readonly high: Panel;
  readonly low: Panel;
  readonly close: Panel;
  readonly volume: Panel;
}

export const BAR_FIELDS = ["open", "high", "low", "close", "volume"] as const;

/** Adjusting prices for dividends can leave a close that equalled the high a few last digits above it. */
const ROUNDING = 1 + 1e-12;
const LOWER_THEN_UPPER = [
  ["low", "high"],
  ["low", "open"],
  ["low", "close"],
  ["open", "high"],
  ["close", "high"],
] as const;

/** Throws unless prices are positive, volume is not negative, and open and close lie from low to high. NaN passes. */
export function checkBars(bars: Bars): void {
  for (const field of BAR_FIELDS) requireSameAxes(`checkBars: ${field} and close`, bars[field], bars.close);
  const { times, symbols } = bars.close;
  const refuse = (cell: number, problem: string): never => {
    const bar = `${symbols[cell % symbols.length]} on ${times[Math.floor(cell / symbols.length)]}`;
    throw new RangeError(`The bar of ${bar} is impossible: ${problem}. Correct or remove it.`);
  };
  for (const field of BAR_FIELDS) {
    const { values } = bars[field];
    const cell = values.findIndex((value) => value < 0 || value === Infinity || (value === 0 && field !== "volume"));
    if (cell >= 0) refuse(cell, `its ${field} is ${values[cell]}`);
  }
  for (const [lower, upper] of LOWER_THEN_UPPER) {
    const [floors, ceilings] = [bars[lower].values, bars[upper].values];
    const cell = floors.findIndex((value, index) => value > ceilings[index] * ROUNDING);
    if (cell >= 0) refuse(cell, `its ${lower} (${floors[cell]}) is above its ${upper} (${ceilings[cell]})`);
  }
}
