import { runBuyAndHold, summarizeBacktest, type TradingResult } from "@rankfolio/backtest";
import { syntheticMarket } from "@rankfolio/data";
import { informationRatio } from "@rankfolio/metrics";
import { trader } from "@rankfolio/stockformer";
import { runStockFormer } from "@rankfolio/strategies";
import { expect, test } from "vitest";

const rows = { start: 252, end: 1152 };
const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;

/** Trains the quick preset on one market, and trades four fresh 900-day paths at the next open, after 10 bp. */
async function onFreshPaths(seed: number, signalStrength: number) {
  const { strategies } = await runStockFormer(syntheticMarket({ seed, signalStrength }), {
    models: ["stockformer"],
    seed,
  });
  const model = trader(strategies.stockformer.runs[0].record);
  const paths: { ours: TradingResult; held: TradingResult }[] = [];
  for (let path = 0; path < 4; path++) {
    const bars = syntheticMarket({ seed: 1000 + 4 * seed + path, days: rows.end, signalStrength });
    paths.push({ ours: await model.trade(bars, { rows }), held: await runBuyAndHold({ bars, rows, costBps: 10 }) });
  }
  const figures = {
    sharpe: mean(paths.map(({ ours }) => summarizeBacktest(ours).sharpe)),
    heldSharpe: mean(paths.map(({ held }) => summarizeBacktest(held).sharpe)),
    edge: mean(paths.map(({ ours, held }) => informationRatio(ours.returns, held.returns, { periodsPerYear: 252 }))),
    lateTurnover: mean(paths.map(({ ours }) => mean([...ours.turnover.subarray(-100)]))),
    invested: mean(paths.map(({ ours }) => summarizeBacktest(ours).grossExposure)),
  };
  console.log(`signal ${signalStrength}, seed ${seed}:`, JSON.stringify(figures));
  return figures;
}

test("on a planted trend, the agent keeps trading and reaches a Sharpe ratio of 2 on at least 4 of 5 seeds", async () => {
  let successes = 0;
  for (let seed = 1; seed <= 5; seed++) {
    const { sharpe, heldSharpe, lateTurnover } = await onFreshPaths(seed, 0.2);
    if (sharpe >= 2 && sharpe > heldSharpe && lateTurnover > 0.02) successes++;
  }
  expect(successes).toBeGreaterThanOrEqual(4);
});

test.each([6, 7])("on pure noise, seed %i has no edge", async (seed) => {
  const { sharpe, edge } = await onFreshPaths(seed, 0);
  // Over 3,600 days, either ratio has a standard error of 0.26.
  expect(sharpe).toBeLessThan(0.7);
  expect(edge).toBeLessThan(0.7);
});
