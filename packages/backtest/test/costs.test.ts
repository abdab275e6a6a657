import {
  backtest,
  capLeverage,
  compareWithBenchmark,
  contributionBySymbol,
  portfolioVolatilityTarget,
  rankWeights,
} from "@rankfolio/backtest";
import { syntheticMarket } from "@rankfolio/data";
import { totalReturn } from "@rankfolio/metrics";
import { describe, expect, test } from "vitest";
import { expectClose, rowsOf, series, table } from "../../../test/support/panels.js";
import { run } from "./support.js";

describe("costs worked out by hand", () => {
  const flat = [
    [1, 1, 1],
    [1, 1, 1],
  ];

  test("each asset pays its own fee and half its spread", () => {
    const result = run(flat, [[0.5, -0.25, 0]], { costBps: { A: 10, B: 20 }, spreadBps: 8 });
    expectClose(result.contributions, [-0.5 * 0.0014, -0.25 * 0.0024, 0]);
    expectClose(result.trades, [0.5, -0.25, 0]);
  });

  test("impact grows with the root of the trade's value, as capital compounds", () => {
    const impact = { capital: 1e6, tradedValue: 1e8, volatility: 0.02 };
    expectClose(run([[1], [4.002], [4]], [[1], [0]], { impact }).tradingCosts, [
      0.002,
      (4.002 / 4) * 0.02 * Math.sqrt(0.04002),
    ]);
  });

  test("borrow fees and carry accrue over a weekend", () => {
    const times = ["2024-01-05", "2024-01-08"];
    const [prices, weights] = [
      table(flat, times),
      table(
        [
          [1, -1, 1],
          [0, 0, 0],
        ],
        times,
      ),
    ];
    const result = backtest({
      prices,
      weights,
      delayBars: 0,
      costBps: 0,
      borrowBpsPerYear: 360,
      carryPerYear: { A: 0.12, B: 0.24 },
    });
    expectClose(result.contributions, [0.001, -0.002 - 0.0003, 0]);
    expectClose(result.holdingCosts, [0.0013]);
  });

  test("funding is paid on the position's value when it falls due, by those who held into it", () => {
    const fundingRate = series([0.5, 0.01, NaN, 0.02]);
    expectClose(run([[10], [20], [20], [10]], [[1], [0], [-1]], { fundingRate }).holdingCosts, [0.02, 0, -0.01]);
  });

  test("a cost that is needed and missing is named", () => {
    expect(() => run(flat, [[1, 1, 0]], { costBps: { A: 1 } })).toThrow("for B on 2024-01-01, but is missing");
    expect(() => run(flat, [[1, 1, 0]], { carryPerYear: { a: 1 } })).toThrow("names none of the symbols");
    expect(() => run(flat, [[1, 1, 0]], { spreadBps: -1 })).toThrow("spreadBps must be a number of at least 0");
  });
});

describe("delistings", () => {
  test("the final return is earned once, by longs and shorts, and the rest is cash", () => {
    const delistings = [{ symbol: "A", time: "2024-01-02", finalReturn: -0.5 }];
    const prices = [[10], [10], [NaN], [NaN]];
    const long = run(prices, [[1], [1], [1]], { delistings });
    expectClose(long.returns, [0, -0.5, 0]);
    expect(long.events).toEqual([{ kind: "delisted", time: "2024-01-03", symbol: "A" }]);
    expectClose(run(prices, [[-1]], { delistings }).returns, [0, 0.5, 0]);
  });

  test("a long halt is no way out of a failure", () => {
    const delistings = [{ symbol: "A", time: "2024-01-22", finalReturn: -0.9 }];
    const result = run([[10], ...Array(19).fill([NaN])], [[1], ...Array(19).fill([0])], { delistings });
    expect(totalReturn(result.returns)).toBeCloseTo(-0.9, 12);
  });
});

describe("results", () => {
  const { close: prices, expectedReturns } = syntheticMarket({ seed: 2, assets: 5, days: 120 });
  const weights = rankWeights(expectedReturns);

  test("the assets' contributions add up to the total return", () => {
    const result = backtest({ prices, weights, costBps: 5, borrowBpsPerYear: 100, fundingRate: 1e-4 });
    const total = Object.values(contributionBySymbol(result)).reduce((sum, share) => sum + share);
    expect(total).toBeCloseTo(totalReturn(result.returns), 12);
    expect(
      contributionBySymbol(
        run(
          [
            [1, 1],
            [2, 1],
            [2, 2],
          ],
          [
            [1, 0],
            [0, 1],
          ],
        ),
      ),
    ).toEqual({ A: 1, B: 2 });
  });

  test("figures against a benchmark use the result's own rows", () => {
    const result = run([[1], [100], [121], [99.22]], [[NaN], [1], [1]], { periodsPerYear: 4 });
    const benchmark = { times: ["2024-01-01", ...result.times], returns: Float64Array.of(9, 0.1, -0.095) };
    const { alpha, beta, trackingError, excessTotalReturn } = compareWithBenchmark(result, benchmark);
    expectClose([alpha, beta, trackingError, excessTotalReturn], [1.01 ** 4 - 1, 2, 0.195 * Math.SQRT2, -0.0033]);
    expect(() => compareWithBenchmark(result, { times: ["2024-01-02"], returns: Float64Array.of(0) })).toThrow(
      "same times",
    );
  });

  test("a leverage cap can follow a volatility target", () => {
    const sizing = [portfolioVolatilityTarget({ annualVolatility: 1 }), (sized) => capLeverage(sized, { maxGross: 2 })];
    const last = rowsOf(backtest({ prices, weights, costBps: 0, sizing }).weights).at(-1);
    expect(last.reduce((gross, weight) => gross + Math.abs(weight), 0)).toBeCloseTo(2, 12);
  });
});
