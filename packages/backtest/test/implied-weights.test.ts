import { impliedWeights } from "@rankfolio/backtest";
import { expect, test } from "vitest";
import { barsOf } from "../../../test/support/bars.js";
import { expectClose } from "../../../test/support/panels.js";

const observation = { row: 0, holdings: Float64Array.of(0.5, 0), cash: 0.5 };

test("share orders are limited by the holdings and the cash", () => {
  const options = {
    bars: barsOf([
      [10, 40],
      [9, 9],
    ]),
    costBps: 0,
    initialCash: 1000,
    actions: "shares",
  } as const;
  // Selling 20 of 50 shares leaves 700 in cash, which buys 17 shares at 40.
  expectClose(impliedWeights([-0.2, 1], observation, options), [0.3, 0.68]);
});

test("a holding with no price is refused", () => {
  const bars = barsOf([
    [NaN, 40],
    [NaN, 9],
  ]);
  expect(() => impliedWeights([0, 0], observation, { bars, costBps: 0 })).toThrow("A is held, but has no recent price");
});
