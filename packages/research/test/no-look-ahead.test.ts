import { assetVolatilityTarget, backtest, portfolioVolatilityTarget, topBottom } from "@rankfolio/backtest";
import { createRandom, type Lists, type Ranker } from "@rankfolio/core";
import { mapRows, type Panel, sliceRows, syntheticMarket } from "@rankfolio/data";
import {
  bucketByTime,
  ewmDeviation,
  ewmMean,
  ewmVolatility,
  gradedLabels,
  lag,
  mapFeatures,
  momentumFeatures,
  percentChange,
  rankByTime,
  rollingDeviation,
  winsorize,
  zscoreByTime,
} from "@rankfolio/features";
import { walkForward } from "@rankfolio/research";
import { describe, expect, test } from "vitest";

const FROM = "2011-10-03";

/** A market with a late listing, a short and a long halt, and an asset that stops trading. */
const market = mapRows(syntheticMarket({ seed: 5, assets: 8, days: 800 }).close, (prices, row) => {
  const absent = [row < 150, row >= 495 && row < 499, row >= 530 && row < 570, row >= 600];
  return prices.map((price, column) => (absent[column] ? NaN : price));
});

/** Any change in what it is fitted or validated on changes every score. */
const sensitive: Ranker = {
  async fit(train, options) {
    const seen = [train, options?.validation].flatMap((lists) =>
      lists ? [lists.features, lists.targets, lists.grades] : [],
    );
    const digest = seen.reduce((total, values) => total + [...values].reduce((sum, value) => sum + value), 0);
    return {
      predict: async ({ columns, features, featureNames }: Lists) =>
        Float64Array.from(columns, (_, item) => Math.sin(digest + features[item * featureNames.length])),
    };
  },
};

/** Files a series under the row on which it becomes known, `bars` after the row that it is about. */
function whenKnown(prices: Panel, { times, symbols, values }: Panel, bars: number): Panel {
  const start = prices.times.indexOf(times[0]) + bars;
  const known = new Float64Array(prices.times.length * symbols.length).fill(NaN);
  known.set(values.subarray(0, known.length - start * symbols.length), start * symbols.length);
  return { times: prices.times, symbols, values: known };
}

async function everything(prices: Panel): Promise<Record<string, Panel>> {
  const momentum = momentumFeatures(prices);
  const features = mapFeatures(momentum, winsorize);
  const returns = percentChange(prices);
  const volatility = ewmVolatility(prices);
  const labels = gradedLabels(prices, { horizonBars: 5, delayBars: 1, volatility });
  const { scores } = await walkForward({ features, labels, ranker: sensitive, from: FROM, testYears: 1 });
  const target = { annualVolatility: 0.15 };
  const sizing = [assetVolatilityTarget(target), portfolioVolatilityTarget(target)];
  const weights = topBottom(scores, { k: 2 });
  const result = backtest({ prices, weights, costBps: 5, sizing });
  return {
    ...momentum,
    winsorized: features.norm_1,
    volatility,
    lag: lag(prices, 3),
    ewmMean: ewmMean(prices, { spanBars: 10 }),
    ewmDeviation: ewmDeviation(prices, { spanBars: 10 }),
    rollingDeviation: rollingDeviation(prices, 10),
    rank: rankByTime(returns),
    zscore: zscoreByTime(returns),
    bucket: bucketByTime(returns, 3),
    targets: whenKnown(prices, labels.targets, labels.labelSpanBars),
    grades: whenKnown(prices, labels.grades, labels.labelSpanBars),
    scores,
    weights,
    held: whenKnown(prices, result.weights, 1),
    returns: whenKnown(prices, { times: result.times, symbols: ["book"], values: result.returns }, 1),
  };
}

const whole = await everything(market);

// During the short halt, during the long one, and on the first row of the second block.
describe.each([497, 540, 717])("nothing up to row %i changes", (last) => {
  const past = { start: 0, end: last + 1 };
  const random = createRandom(last);
  const rewritten = mapRows(market, (prices, row) =>
    row <= last ? prices : prices.map(() => (random.uniform() < 0.1 ? NaN : 50 + random.uniform())),
  );

  test.each([
    ["change", rewritten],
    ["vanish", sliceRows(market, past)],
  ])("when later rows %s", async (_, prices) => {
    for (const [name, panel] of Object.entries(await everything(prices))) {
      const { values } = sliceRows(panel, past);
      expect(values.some(Number.isFinite), name).toBe(true);
      expect(
        values.findIndex((value, cell) => !Object.is(value, whole[name].values[cell])),
        name,
      ).toBe(-1);
    }
  });
});
