import { sliceRows, syntheticMarket } from "@rankfolio/data";
import { decisionRows, gradedLabels, onSchedule, resample, resampleBars, type Schedule } from "@rankfolio/features";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { expectClose, series, timesFrom, weekdaysFrom } from "../../../test/support/panels.js";

const weekdays = weekdaysFrom("2024-01-01", 131);
const decisions = (times: string[], schedule: Schedule) =>
  decisionRows(times, schedule).map((row) => times[row].slice(5));

describe("schedules", () => {
  test("months and quarters end on their last weekday", () => {
    expect(decisions(weekdays, "month")).toEqual(["01-31", "02-29", "03-29", "04-30", "05-31", "06-28"]);
    expect(decisions(weekdays, "quarter")).toEqual(["03-29", "06-28"]);
    expect(decisions(weekdays.slice(0, 7), { unit: "bar", every: 3 })).toEqual(["01-03", "01-08"]);
  });

  test("a holiday moves a month end back if it was listed, and forward if not", () => {
    const times = weekdays.filter((date) => date !== "2024-03-29");
    expect(decisions(times, { unit: "month", holidays: ["2024-03-29"] })[2]).toBe("03-28");
    expect(decisions(times, "month").slice(2, 4)).toEqual(["04-01", "04-30"]);
  });

  test("hourly and monthly bars", () => {
    const hours = timesFrom("2024-01-01", 24 * 22, 1);
    expect(decisions(hours, "week").slice(1)).toEqual(["01-14T23:00:00", "01-21T23:00:00"]);
    const monthEnds = decisionRows(weekdays, "month").map((row) => weekdays[row]);
    expect(decisions(monthEnds, "quarter")).toEqual(["03-29", "06-28"]);
  });

  test("given dates fall on the next bar, and those outside the data are ignored", () => {
    const at = ["2024-01-06", "2023-12-01", "2024-01-03", "2030-01-01"];
    expectClose(onSchedule(series([1, 2, 3, 4, 5, 6]), { at }), [NaN, NaN, 3, NaN, NaN, 6]);
  });

  test("later rows never move a decision", () => {
    const calendars = fc.subarray(weekdays, { minLength: 60 });
    const property = fc.property(calendars, fc.constantFrom("day", "week", "month"), fc.nat(60), (times, unit, end) => {
      expect(decisionRows(times.slice(0, end), unit)).toEqual(decisionRows(times, unit).filter((row) => row < end));
    });
    fc.assert(property, { seed: 1 });
  });

  test("labels run from one decision's trade to the next one's", () => {
    const prices = series(weekdays.slice(0, 66).map((_, row) => 100 + row));
    const labels = gradedLabels(prices, { schedule: "month", delayBars: 1 });
    const known = [...labels.targets.values.entries()].filter(([, target]) => !Number.isNaN(target));
    expect(known).toEqual([
      [22, 144 / 123 - 1],
      [43, 165 / 144 - 1],
    ]);
    expect([labels.labelSpanBars, labels.spanBarsByRow[22]]).toEqual([22, 22]);
  });
});

describe("resampling", () => {
  const days = series([NaN, 3, 1, 8, NaN, NaN, NaN, NaN, NaN, NaN, 9]);

  test.each([
    ["first", 3],
    ["last", 8],
    ["max", 8],
    ["min", 1],
    ["sum", 12],
    ["mean", 4],
  ])("%s, without the week that is still running", (aggregation, value) => {
    const weeks = resample(days, "week", aggregation);
    expect(weeks.times).toEqual(["2024-01-05", "2024-01-12"]);
    expectClose(weeks, [value, NaN]);
  });

  test("a weekly bar is made from its five days", () => {
    const market = syntheticMarket({ seed: 1, assets: 1, days: 15 });
    const lastWeek = (field: string) => [...sliceRows(market[field], { start: 10, end: 15 }).values];
    expect(Object.values(resampleBars(market, "week")).map(({ values }) => values[2])).toEqual([
      lastWeek("open")[0],
      Math.max(...lastWeek("high")),
      Math.min(...lastWeek("low")),
      lastWeek("close")[4],
      lastWeek("volume").reduce((sum, volume) => sum + volume),
    ]);
  });
});
