import { sum } from "@rankfolio/core";
import { DAY_MS, dayOfWeek, epochMs } from "./time.js";

const DAYS_PER_YEAR = 365.25;
const FRIDAY = 5;
/** Weekly, fortnightly, monthly, quarterly, half-yearly and yearly bars. */
const USUAL_PERIODS = [52, 26, 12, 4, 2, 1];

/**
 * The bars in a year of this calendar: 252 for a 5-day week, 312 for 6 days, 365 for 7, 52 for weekly bars and 12 for
 * monthly ones. For intraday bars it is the usual number of bars in a day, times the days.
 */
export function periodsPerYear(times: readonly string[]): number {
  if (!(times?.length >= 2)) throw new RangeError("periodsPerYear needs an array of at least two times.");
  const barsByDate = new Map<string, number>();
  for (const time of times) {
    const date = time.slice(0, 10);
    barsByDate.set(date, (barsByDate.get(date) ?? 0) + 1);
  }
  return median([...barsByDate.values()]) * datesPerYear(barsByDate);
}

function datesPerYear(barsByDate: ReadonlyMap<string, number>): number {
  const dates = [...barsByDate.keys()];
  const gaps = dates.slice(1).map((date, index) => (epochMs(date) - epochMs(dates[index])) / DAY_MS);
  const tradingGaps = gaps.map((gap, index) => (gap === 3 && dayOfWeek(dates[index]) === FRIDAY ? 1 : gap));
  if (gaps.length === 0 || median(tradingGaps) === 1) return tradingDaysPerYear(barsByDate);
  const usual = USUAL_PERIODS.find((periods) => Math.abs((periods * median(gaps)) / DAYS_PER_YEAR - 1) < 0.15);
  return usual ?? (DAYS_PER_YEAR * gaps.length) / sum(gaps);
}

/** Counts the days of the week that trade, since some markets rest on Friday and others open briefly on Sunday. */
function tradingDaysPerYear(barsByDate: ReadonlyMap<string, number>): number {
  const barsByWeekday = new Float64Array(7);
  for (const [date, bars] of barsByDate) barsByWeekday[dayOfWeek(date)] += bars;
  const busiest = Math.max(...barsByWeekday);
  const open = Array.from(barsByWeekday, (bars) => 2 * bars >= busiest);
  if (open[0] && open[6]) return 365;
  return open.filter(Boolean).length === 6 ? 312 : 252;
}

function median(values: readonly number[]): number {
  return Float64Array.from(values).sort()[values.length >> 1];
}
