import { createRandom } from "@rankfolio/core";
import { columnOf, sliceRows, syntheticMarket } from "@rankfolio/data";
import { percentChange, RollingCovariance } from "@rankfolio/features";
import { expect, test } from "vitest";
import { barsOf } from "../../../test/support/bars.js";

const returns = percentChange(syntheticMarket({ seed: 1, assets: 4, days: 90 }).close);

test("gives the hand value, and NaN for a symbol that lacks a return", () => {
  const covariance = new RollingCovariance(
    barsOf([
      [1, 6, NaN],
      [2, 2, 1],
      [3, 1, 2],
    ]).close,
    { windowBars: 3 },
  );
  expect([...covariance.at(2)]).toEqual([1, -2.5, NaN, -2.5, 7, NaN, NaN, NaN, NaN]);
  expect([...covariance.at(1)]).toEqual(new Array(9).fill(NaN));
  expect(() => covariance.at(3)).toThrow(/row must be a whole number from 0 to 2/);
});

test.each([2, 9, 30, 89])("agrees with the two-pass formula over %d bars", (windowBars) => {
  const covariance = new RollingCovariance(returns, { windowBars, cacheMegabytes: 0.005 });
  for (let row = windowBars; row < 90; row++) {
    const centred = returns.symbols.map((symbol) => {
      const window = columnOf(returns, symbol).slice(row + 1 - windowBars, row + 1);
      const mean = window.reduce((sum, value) => sum + value) / windowBars;
      return window.map((value) => value - mean);
    });
    const expected = centred.flatMap((x) =>
      centred.map((y) => x.reduce((sum, value, bar) => sum + value * y[bar], 0) / (windowBars - 1)),
    );
    expect([...covariance.at(row)]).toEqual(expected.map((value) => expect.closeTo(value, 17)));
  }
});

test.each([0, 0.002, 0.005, 0.01, 128])(
  "%d MB of cache, the order of asking and later rows change no bit",
  (cacheMegabytes) => {
    const covariance = new RollingCovariance(returns, { windowBars: 20, cacheMegabytes });
    for (const row of createRandom(3).permutation(90)) {
      const alone = new RollingCovariance(sliceRows(returns, { start: 0, end: row + 1 }), {
        windowBars: 20,
        cacheMegabytes: 0,
      });
      expect(covariance.at(row)).toEqual(alone.at(row));
    }
  },
);

test("a wild return leaves no trace once it is out of the window", () => {
  const wild = { ...returns, values: returns.values.with(4 * 25, 1e12) };
  const at45 = (panel: typeof returns) => new RollingCovariance(panel, { windowBars: 20 }).at(45);
  expect(at45(wild)).toEqual(at45(returns));
});

test("a steady return never has a negative variance", () => {
  const steady = barsOf(Array.from({ length: 30 }, () => [0.1, 0.3, 0.7, 0.0002])).close;
  const matrix = new RollingCovariance(steady, { windowBars: 30 }).at(29);
  expect(Math.min(matrix[0], matrix[5], matrix[10], matrix[15])).toBe(0);
});
