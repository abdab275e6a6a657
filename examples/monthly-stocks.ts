// A monthly, sector-neutral stock ranker with features of its own, on a universe that changes.
// The market is synthetic and has a planted trend, so the figures show the method and say nothing of real stocks.
import {
  backtest,
  capPositions,
  compareWithBenchmark,
  equalWeights,
  quantileWeights,
  summarizeBacktest,
} from "rankfolio/backtest";
import { columnOf, mapCells, mapRows, type Panel, syntheticMarket, zipCells } from "rankfolio/data";
import {
  ewmMean,
  fixedGroups,
  gradedLabels,
  joinAsOf,
  lag,
  mapFeatures,
  mapLabels,
  neutralize,
  onSchedule,
  percentChange,
  rankByTime,
  restrictTo,
  universeOf,
} from "rankfolio/features";
import { lambdaMart } from "rankfolio/ltr/trees";
import { walkForward } from "rankfolio/research";

// Invented data. With your own, use readBars and readRecords from rankfolio/data/node.
const market = syntheticMarket({ seed: 1, assets: 120, days: 2600, signalStrength: 0.05 });
const { times, symbols } = market.close;
const listingRows = symbols.map((_, stock) => (stock % 6 === 0 ? 15 * stock : 0));
const lastRows = symbols.map((_, stock) => (stock % 12 === 1 ? 800 + 15 * stock : Infinity));
const prices = mapRows(market.close, (closes, row) =>
  closes.map((close, stock) => (row >= listingRows[stock] && row <= lastRows[stock] ? close : NaN)),
);
const delistings = symbols.flatMap((symbol, stock) =>
  lastRows[stock] < Infinity ? [{ symbol, time: times[lastRows[stock]], finalReturn: -0.3 }] : [],
);
const membership = symbols.map((symbol, stock) => ({
  symbol,
  from: times[listingRows[stock] + 126],
  to: stock % 10 === 3 ? times[1500 + 5 * stock] : undefined,
}));
const sectorNames = ["Banks", "Energy", "Health", "Retail", "Software"];
const sectors = fixedGroups(
  prices,
  Object.fromEntries(symbols.map((symbol, stock) => [symbol, sectorNames[stock % 5]])),
);
const earningsReports = symbols.flatMap((symbol) => {
  const closes = columnOf(market.close, symbol);
  const quarters = Array.from({ length: 41 }, (_, quarter) => 63 * quarter);
  return quarters.map((row) => ({
    symbol,
    periodEnd: times[row],
    published: times[row + 30],
    value: closes[row] / 15,
  }));
});

// A feature is any panel whose rows use no later row.
const universe = universeOf(prices, membership);
const ratio = (top: Panel, bottom: Panel): Panel => zipCells(top, bottom, (left, right) => left / right);
const tradedValue = zipCells(prices, market.volume, (price, volume) => price * volume);
const size = mapCells(ewmMean(tradedValue, { spanBars: 63 }), Math.log);
const rawFeatures = {
  momentum: lag(percentChange(prices, 105), 21),
  aboveAverage: ratio(prices, ewmMean(prices, { spanBars: 63 })),
  earningsYield: ratio(joinAsOf(prices, earningsReports, { maxAgeDays: 120 }), prices),
};
const amongPeers = (panel: Panel): Panel =>
  neutralize(restrictTo(panel, universe), { groups: sectors, exposures: [size] });
const features = mapFeatures(rawFeatures, (feature) => onSchedule(rankByTime(amongPeers(feature)), "month"));
const labels = mapLabels(gradedLabels(prices, { schedule: "month", delayBars: 1, delistings, grades: 5 }), amongPeers);

const { scores, blocks } = await walkForward({
  features,
  labels,
  ranker: lambdaMart(),
  from: "2015-01-01",
  retrain: "year",
  trainYears: "all",
});

const book = quantileWeights(scores, { fraction: 0.2, keepWithinFraction: 0.3, groups: sectors });
const weights = capPositions(book, { maxWeight: 0.04, groups: sectors });
const terms = { prices, delistings, costBps: 5, spreadBps: 10, borrowBpsPerYear: 50 };
const result = backtest({ ...terms, weights });
const benchmark = backtest({ ...terms, weights: equalWeights(onSchedule(restrictTo(prices, universe), "month")) });

const { sharpe, cagr, maxDrawdown, turnover } = summarizeBacktest(result);
const { beta } = compareWithBenchmark(result, benchmark);
console.log(`Synthetic stocks, ${result.times[0]} to ${result.times.at(-1)}, ${blocks.length} models, after costs`);
for (const [name, figure] of Object.entries({ sharpe, cagr, maxDrawdown, turnover, beta })) {
  console.log(name.padEnd(12), figure.toFixed(3));
}
for (const event of result.events) console.log(Object.values(event).join(" "));
