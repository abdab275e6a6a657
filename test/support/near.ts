import { expect } from "vitest";

/** For `toEqual`: matches each value to so many decimal places. NaN matches only NaN. */
export function near(values: Iterable<number>, digits: number) {
  return Array.from(values, (value) => (Number.isNaN(value) ? NaN : expect.closeTo(value, digits)));
}
