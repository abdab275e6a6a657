import type { RowRange } from "@rankfolio/core";

const ISO_TIME = /^\d{4}-\d{2}-\d{2}(T\d{2}:\d{2}:\d{2})?$/;

/** Milliseconds since 1970, reading the time as UTC so that the host's zone plays no part. */
export function epochMs(time: string): number {
  return Date.parse(time.length > 10 ? `${time}Z` : time);
}

/** Throws unless `time` is a real date or time in a panel's spelling. */
export function requireTime(name: string, time: string): void {
  const instant = ISO_TIME.test(time) ? epochMs(time) : NaN;
  // Date.parse rolls 30 February over into March, so compare the round trip.
  if (!Number.isNaN(instant) && new Date(instant).toISOString().startsWith(time)) return;
  throw new RangeError(`${name} must be a real date written as YYYY-MM-DD, but is ${JSON.stringify(time)}.`);
}

export function isWeekend(time: string): boolean {
  return new Date(epochMs(time)).getUTCDay() % 6 === 0;
}

/** Inclusive bounds on time. A date as `to` includes all of that day's bars. */
export interface Period {
  readonly from?: string;
  readonly to?: string;
}

/** The rows that lie in `period`. */
export function rowsIn(times: readonly string[], { from, to }: Period): RowRange {
  if (from !== undefined) requireTime("from", from);
  if (to !== undefined) requireTime("to", to);
  const firstRow = (test: (time: string) => boolean): number => {
    const row = times.findIndex(test);
    return row < 0 ? times.length : row;
  };
  const start = from === undefined ? 0 : firstRow((time) => time >= from);
  const end = to === undefined ? times.length : firstRow((time) => time.slice(0, to.length) > to);
  return { start, end: Math.max(start, end) };
}
