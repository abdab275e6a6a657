import { createPanel, type Panel, rowOf } from "@rankfolio/data";
import { expect } from "vitest";

const HOUR_MS = 3_600_000;

/** Times `stepHours` apart: dates for whole days, otherwise with the time of day. */
export function timesFrom(first: string, count: number, stepHours = 24) {
  return Array.from({ length: count }, (_, step) =>
    new Date(Date.parse(first) + step * stepHours * HOUR_MS).toISOString().slice(0, stepHours % 24 === 0 ? 10 : 19),
  );
}

export function weekdaysFrom(first: string, count: number) {
  return timesFrom(first, 2 * count + 2)
    .filter((date) => new Date(date).getUTCDay() % 6 !== 0)
    .slice(0, count);
}

/** A panel of the symbols A, B, C… from an array for each time; by default on weekdays from Monday 1 January 2024. */
export function table(rows: number[][], times = weekdaysFrom("2024-01-01", rows.length)) {
  return createPanel({ times, symbols: rows[0].map((_, column) => String.fromCharCode(65 + column)) }, rows);
}

/** A panel of one symbol. */
export const series = (values: number[], times?: string[]) =>
  table(
    values.map((value) => [value]),
    times,
  );

export const rowsOf = (panel: Panel) => panel.times.map((_, row) => [...rowOf(panel, row)]);

/** Compares cell by cell; NaN matches only NaN. */
export function expectClose(actual: Panel | ArrayLike<number>, expected: number[] | number[][], tolerance = 1e-12) {
  const wanted = expected.flat();
  const values = Array.from("times" in actual ? actual.values : actual);
  expect(values.map((value, cell) => (Math.abs(value - wanted[cell]) <= tolerance ? wanted[cell] : value))).toEqual(
    wanted,
  );
}
