import { readFileSync } from "node:fs";
import { columnOf, selectSymbols, sliceRows, syntheticMarket } from "@rankfolio/data";
import { readBars } from "@rankfolio/data/node";
import {
  bollingerBands,
  commodityChannelIndex,
  directionalIndex,
  macdLine,
  mapFeatures,
  movingAverage,
  relativeStrengthIndex,
  technicalIndicators,
} from "@rankfolio/features";
import { expect, test } from "vitest";
import { barsOf, editBars, mapBars } from "../../../test/support/bars.js";
import { near } from "../../../test/support/near.js";
import { describeWithShared, sharedPath } from "../../../test/support/shared.js";

const column = (...values: number[]) => values.map((value) => [value]);

test("each indicator gives the values worked out by hand", () => {
  const bars = barsOf(column(10, 14, 12), { high: column(11, 15, 14), low: column(9, 13, 10) });
  expect([...movingAverage(bars.close, 2).values]).toEqual([10, 12, 13]);
  expect([...macdLine(bars.close, { fastSpanBars: 1, slowSpanBars: 3 }).values]).toEqual(
    near([0, 14 - 19 / 1.5, 12 - 21.5 / 1.75], 10),
  );
  const { upper, lower } = bollingerBands(bars.close);
  expect([...upper.values]).toEqual(near([NaN, 12 + 2 * Math.sqrt(8), 16], 10));
  expect([...lower.values]).toEqual(near([NaN, 12 - 2 * Math.sqrt(8), 8], 10));
  expect([...relativeStrengthIndex(bars.close, 4).values]).toEqual(near([50, 100, (100 * 3) / (3 + 2)], 10));
  expect([...commodityChannelIndex(bars, 2).values]).toEqual(near([0, 1 / 0.015, -1 / 0.015], 10));
  expect([...directionalIndex(bars, 2).values]).toEqual(near([0, 100, (100 * (3 - 2)) / (3 + 2)], 10));
});

test("a price that never moves gives neutral values, not rounding noise", () => {
  const indicators = technicalIndicators(barsOf(column(...new Array(70).fill(0.1))));
  expect(Object.values(indicators).map(({ values }) => values[69])).toEqual([0, 0.1, 0.1, 50, 0, 0, 0.1, 0.1]);
});

test.each([1, 7, 0.3])("equal moves of the high and the low are no direction, with prices × %d", (factor) => {
  const bars = barsOf(column(10, 10), { high: column(10.1, 10.3), low: column(9.9, 9.7) });
  expect([...directionalIndex(editBars(bars, (value) => value * factor)).values]).toEqual([0, 0]);
});

test("later bars change nothing", () => {
  const bars = syntheticMarket({ seed: 1, assets: 3, days: 120 });
  const head = (panel: typeof bars.close) => sliceRows(panel, { start: 0, end: 70 });
  expect(technicalIndicators(mapBars(bars, head))).toEqual(mapFeatures(technicalIndicators(bars), head));
});

test("missing bars are NaN and are not counted", () => {
  const bars = syntheticMarket({ seed: 2, assets: 1, days: 100 });
  const isMissing = (row: number) => row < 5 || (row >= 50 && row < 58) || row > 95;
  const gapped = technicalIndicators(editBars(bars, (value, { row }) => (isMissing(row) ? NaN : value)));
  const kept = <T>(values: Iterable<T>) => [...values].filter((_, row) => !isMissing(row));
  const packed = technicalIndicators(
    mapBars(bars, (panel) => ({ ...panel, times: kept(panel.times), values: Float64Array.from(kept(panel.values)) })),
  );
  for (const [name, { values }] of Object.entries(gapped)) {
    expect(kept(values), name).toEqual([...packed[name].values]);
    expect([...values.filter((_, row) => isMissing(row))], name).toEqual(new Array(17).fill(NaN));
  }
});

describeWithShared("on real prices", () => {
  test("all eight match stockstats, and those without a unit ignore the price level", async () => {
    const { bars: all } = await readBars(sharedPath("data/us-stocks.csv.gz"));
    const bars = mapBars(all, (panel) => selectSymbols(panel, ["AAPL", "XOM", "SIRI"]));
    const indicators = technicalIndicators(bars);
    const [header, ...lines] = readFileSync(sharedPath("golden/indicators.csv"), "utf8")
      .trim()
      .split("\n")
      .map((line) => line.split(","));
    expect(Object.keys(indicators)).toEqual(header.slice(2));
    expect(lines).toHaveLength(40);
    for (const [date, symbol, ...cells] of lines) {
      Object.values(indicators).forEach((panel, index) => {
        const value = columnOf(panel, symbol)[panel.times.indexOf(date)];
        const golden = Number(cells[index]);
        if (cells[index] === "") expect(value).toBeNaN();
        else expect(Math.abs(value - golden)).toBeLessThan(1e-8 * Math.max(1, Math.abs(golden)));
      });
    }
    const scaled = technicalIndicators(editBars(bars, (value) => 7 * value));
    for (const name of ["rsi_30", "cci_30", "dx_30"] as const) {
      const errors = scaled[name].values.map((value, cell) => Math.abs(value - indicators[name].values[cell]));
      expect(Math.max(...errors), name).toBeLessThan(1e-8);
    }
  }, 60_000);
});
