import { backtest, quantileWeights, rankWeights } from "@rankfolio/backtest";
import { mapCells } from "@rankfolio/data";
import { readPrices } from "@rankfolio/data/node";
import { onSchedule, percentChange } from "@rankfolio/features";
import { expect, test } from "vitest";
import { withPeer } from "../../../bench/harness.js";
import { VECTORBT_SCRIPT, valuesAfterTrades } from "../../../bench/panels/vectorbt.js";
import { expectClose } from "../../../test/support/panels.js";
import { peerPython } from "../../../test/support/python.js";
import { describeWithShared, sharedPath } from "../../../test/support/shared.js";

describeWithShared("against vectorbt", () => {
  test("112 US stocks over 13 years have the same value on every day, within 1e-9", async () => {
    const { prices } = await readPrices(sharedPath("data/us-stocks.csv.gz"));
    const scores = percentChange(prices, 63);
    const fees = prices.symbols.map((_, column) => 1 + (column % 10));
    const costBps = Object.fromEntries(prices.symbols.map((symbol, column) => [symbol, fees[column]]));
    const dailyLongShort = rankWeights(scores);
    // vectorbt cannot borrow to pay fees, so some cash is kept for them.
    const monthlyLongOnly = mapCells(
      quantileWeights(onSchedule(scores, "month"), { fraction: 0.2, side: "long" }),
      (weight) => 0.99 * weight,
    );

    await withPeer({ python: peerPython("vectorbt"), script: VECTORBT_SCRIPT }, async (peer) => {
      for (const weights of [dailyLongShort, monthlyLongOnly]) {
        const [from, to] = [prices.times[0], prices.times.at(-1)];
        const ours = valuesAfterTrades(backtest({ prices, weights, costBps, from, to }));
        await peer.call("load", { prices: prices.values, weights: weights.values, assets: prices.symbols.length });
        const theirs = await peer.call<Float64Array>("values", { cost_bps: fees, sell_first: true });
        expect(Math.abs(ours[ours.length - 1] - 1)).toBeGreaterThan(0.1);
        expectClose(ours, [...theirs.slice(0, -1)], 1e-9);
        console.log(`Largest gap: ${Math.max(...ours.map((value, row) => Math.abs(value - theirs[row])))}`);
      }
    });
  });
});
