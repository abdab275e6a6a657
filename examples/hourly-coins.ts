// Momentum on hourly coin futures, with funding payments and a new model every week.
// The market is synthetic and has a planted trend, so the figures show the method and say nothing of real coins.
import { backtest, contributionBySymbol, smoothScores, summarizeBacktest, topBottom } from "rankfolio/backtest";
import { columnOf, fillForward, fromCcxt, mapRows, syntheticMarket } from "rankfolio/data";
import { ewmVolatility, gradedLabels, normalizedReturn, onSchedule, percentChange } from "rankfolio/features";
import { ridge } from "rankfolio/ltr";
import { walkForward } from "rankfolio/research";

// Invented candles for 26 weeks, in the form that ccxt's fetchOHLCV returns.
const HOUR_MS = 3_600_000;
const market = syntheticMarket({ seed: 1, assets: 20, days: 26 * 7 * 24, signalStrength: 0.05 });
const candles = market.close.symbols.map((coin) => {
  const fields = [market.open, market.high, market.low, market.close, market.volume].map((field) =>
    columnOf(field, coin),
  );
  const rows = market.close.times.map((_, hour) => [
    Date.UTC(2024, 0, 1) + hour * HOUR_MS,
    ...fields.map((field) => field[hour]),
  ]);
  return [`${coin}/USDT`, rows];
});
const prices = fromCcxt(Object.fromEntries(candles)).bars.close;

// Invented funding: longs pay more after a rally. A row bears its bar's opening time, so 07:00 closes at 08:00.
const fundingRate = mapRows(percentChange(prices, 24), (gains, row) =>
  gains.map((gain) => (/T(07|15|23)/.test(prices.times[row]) ? 0.0001 + 0.002 * gain : NaN)),
);

const volatility = ewmVolatility(prices, { spanBars: 168 });
const features = {
  sixHours: normalizedReturn(prices, volatility, 6),
  day: normalizedReturn(prices, volatility, 24),
  threeDays: normalizedReturn(prices, volatility, 72),
  latestFunding: fillForward(fundingRate, { maxGapBars: 7 }),
};
const labels = gradedLabels(prices, { delayBars: 1, horizonBars: 12, volatility });

const { scores, blocks } = await walkForward({
  features,
  labels,
  ranker: ridge(),
  retrain: "week",
  trainBars: 6 * 7 * 24,
  validationFraction: 0,
});

const decisions = onSchedule(smoothScores(scores, { halfLifeBars: 4 }), { unit: "hour", every: 4 });
const weights = topBottom(decisions, { k: 4, keepWithin: 7 });
const result = backtest({ prices, weights, costBps: 4, spreadBps: 2, fundingRate });

const { sharpe, totalReturn, maxDrawdown } = summarizeBacktest(result);
const total = (costs: Float64Array): number => costs.reduce((sum, cost) => sum + cost, 0);
const [feesPaid, fundingPaid] = [total(result.tradingCosts), total(result.holdingCosts)];
console.log(`Synthetic coins, ${result.times[0]} to ${result.times.at(-1)}, ${blocks.length} models, after costs`);
for (const [name, figure] of Object.entries({ sharpe, totalReturn, maxDrawdown, feesPaid, fundingPaid })) {
  console.log(name.padEnd(12), figure.toFixed(3));
}
const ranked = Object.entries(contributionBySymbol(result)).sort(([, left], [, right]) => right - left);
console.log(`Earned most on ${ranked[0][0]} and least on ${ranked[ranked.length - 1][0]}`);
