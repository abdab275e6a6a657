import { runPolicy, type TradingEnvironmentOptions, tradingEnvironment } from "@rankfolio/backtest";
import { createRandom } from "@rankfolio/core";
import { syntheticMarket } from "@rankfolio/data";
import { expect, test } from "vitest";
import { barsOf, editBars } from "../../../test/support/bars.js";
import { near } from "../../../test/support/near.js";

const market = syntheticMarket({ seed: 1, assets: 4, days: 60 });
const actionOn = (row: number) => Array.from({ length: 4 }, createRandom(row).uniform).map((value) => 2 * value - 1);

function episode(options: TradingEnvironmentOptions, seed = 0, environment = tradingEnvironment(options)) {
  const steps = [environment.step(actionOn(environment.reset(seed).row))];
  while (!steps[steps.length - 1].truncated)
    steps.push(environment.step(actionOn(steps[steps.length - 1].observation.row)));
  return steps;
}

test("follows an episode of share orders worked out by hand", () => {
  const bars = barsOf([
    [10, 20],
    [11, 18],
    [12, 19],
  ]);
  const environment = tradingEnvironment({
    bars,
    costBps: 100,
    initialCash: 1000,
    actions: "shares",
    fill: "same-close",
  });
  expect(environment.actionSize).toBe(2);
  expect(environment.reset(0)).toEqual({ row: 0, holdings: Float64Array.of(0, 0), cash: 1 });

  // B's order is larger: 40 B cost 808, and the 192 left buy 19 of the 30 A for 191.90.
  const first = environment.step([0.309, 0.405]);
  expect([first.reward, first.observation.cash, ...first.observation.holdings]).toEqual(
    near([929.1 / 1000 - 1, 0.1 / 929.1, 209 / 929.1, 720 / 929.1], 12),
  );
  expect(first).toMatchObject({ terminated: false, truncated: false });

  // Only 40 B can be sold, for 712.80; that pays for 50 A at 555.50.
  const second = environment.step([0.5, -1]);
  expect([second.reward, second.observation.cash, ...second.observation.holdings]).toEqual(
    near([985.4 / 929.1 - 1, 157.4 / 985.4, 828 / 985.4, 0], 12),
  );
  expect(second).toMatchObject({ observation: { row: 2 }, terminated: false, truncated: true });
  expect(first.observation.holdings[1]).toBeCloseTo(720 / 929.1, 12);
});

test.each([
  ["return", 100 * 0.1],
  ["excess", 100 * (0.1 - 0.05)],
  [({ portfolioReturn, turnover, row }) => portfolioReturn - turnover + row, 100 * (0.1 - 1)],
] as [TradingEnvironmentOptions["reward"], number][])("rewards by %s, times the scale", (reward, expected) => {
  // By default A is bought at the open of 11. The equal-weight return is that of A (21%) and B (-11%); C is not listed.
  const bars = barsOf(
    [
      [10, 100, NaN],
      [12.1, 89, 5],
    ],
    {
      open: [
        [10, 100, NaN],
        [11, 100, 4],
      ],
    },
  );
  const environment = tradingEnvironment({ bars, costBps: 0, reward, rewardScale: 100 });
  environment.reset(0);
  expect(environment.step([1, -1, 1]).reward).toBeCloseTo(expected, 10);
});

test("episodes start anywhere in the rows, stop at the limit or the end, and never terminate", () => {
  const options = { bars: market, costBps: 10, rows: { start: 10, end: 20 }, episodeBars: 4 };
  const starts = new Set<number>();
  for (let seed = 0; seed < 80; seed++) {
    const steps = episode(options, seed);
    const start = steps[0].observation.row - 1;
    starts.add(start);
    expect(steps).toHaveLength(Math.min(4, 19 - start));
    expect(steps.some((step) => step.terminated)).toBe(false);
  }
  expect([...starts].sort()).toEqual([10, 11, 12, 13, 14, 15, 16, 17, 18]);
});

test("a seed and the actions replay an episode, whatever ran before", () => {
  const options = { bars: market, costBps: 10, episodeBars: 20 };
  const used = tradingEnvironment(options);
  expect(episode(options, 8, used)).not.toEqual(episode(options, 7));
  expect(episode(options, 7, used)).toEqual(episode(options, 7));
});

test.each(["weights", "shares", "value"] as const)(
  "with %s, rewards are runPolicy's returns and ignore later rows",
  async (actions) => {
    const options = { bars: market, costBps: 10, actions, rows: { start: 5, end: 40 } };
    const steps = episode(options);
    const { returns } = await runPolicy(({ row }) => actionOn(row), options);
    expect(steps.map((step) => step.reward)).toEqual([...returns]);
    expect(episode({ ...options, bars: editBars(market, (value, { row }) => (row < 40 ? value : NaN)) })).toEqual(
      steps,
    );
  },
);

test("says what is wrong with a bad call", () => {
  const options = {
    bars: barsOf([
      [10, 20],
      [11, 18],
    ]),
    costBps: 0,
  };
  const environment = tradingEnvironment(options);
  expect(() => environment.step([0, 0])).toThrow(/Call reset/);
  environment.reset(0);
  expect(() => environment.step([0])).toThrow(/each of 2 assets, not 1/);
  expect(() => environment.step([0, NaN])).toThrow(/B on 2024-01-01 is NaN/);
  expect(() => environment.step([50, 0])).toThrow(/from -1 to 1/);
  expect(environment.step(Float32Array.of(1.0000001, -1.0000001)).truncated).toBe(true);
  expect(() => environment.step([0, 0])).toThrow(/Call reset/);
  expect(() => episode({ bars: market, costBps: 0, reward: () => NaN })).toThrow(/reward on 2010-01-04/);
});

test.each([
  [{ costBps: undefined }, /costBps/],
  [{ rows: { start: 5, end: 6 } }, /at least two rows/],
  [{ rows: { start: 0, end: 61 } }, /rows.end/],
  [{ priceLimit: 10 }, /0.1 for 10%/],
  [{ lotShares: [1, 1] }, /2 sizes for 4 symbols/],
  [{ actions: "shares", lotShares: 500 }, /maxOrderShares.*at least 500/],
  [{ universe: new Uint8Array(4) }, /60 rows × 4 symbols/],
  [{ bars: editBars(market, (value, { field }) => (field === "open" ? NaN : value)) }, /same-close/],
  [{ bars: editBars(market, (value, { field }) => (field === "volume" ? 0 : value)) }, /zeroVolume/],
])("refuses bad options (%#)", (wrong, message) => {
  expect(() => tradingEnvironment({ bars: market, costBps: 0, ...wrong } as TradingEnvironmentOptions)).toThrow(
    message,
  );
});
