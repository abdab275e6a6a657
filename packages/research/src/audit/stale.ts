import { mean } from "@rankfolio/core";
import { mapColumns, mapRows, type Panel } from "@rankfolio/data";
import { EwmEstimator } from "@rankfolio/features";

export interface StalePrice {
  readonly symbol: string;
  /** "late" follows the market's previous move, "smoothed" its own, and "frozen" does not move on most bars. */
  readonly kind: "late" | "smoothed" | "frozen";
  /** The correlation of its return with the other assets' mean, on the same bar and on the bar before. */
  readonly sameBar: number;
  readonly previousBar: number;
  /** With its own previous return. */
  readonly autocorrelation: number;
  readonly unchangedShare: number;
}

export interface Staleness {
  readonly stale: readonly StalePrice[];
  /** The symbols with too few returns to judge. */
  readonly tooShort: readonly string[];
}

export const FEWEST_RETURNS = 100;
/** Liquid currencies, stocks and coins stay below these over long samples. */
const LEAST = { late: 0.15, smoothed: 0.12 };
/** Noise passes this many standard errors about once in 30,000 tries. */
const STANDARD_ERRORS = 4;
const CLIP = 3;
const LATER_LAGS = [3, 4, 5, 6];

/** Finds the prices that nobody could have traded at, by how predictable their next return is. */
export function findStalePrices(prices: Panel): Staleness {
  const moves = mapColumns(prices, standardizedMoves);
  const others = mapRows(moves, meansOfOthers);
  const stale: StalePrice[] = [];
  const tooShort: string[] = [];
  for (const [column, symbol] of prices.symbols.entries()) {
    const [own, market, levels] = [moves, others, prices].map(({ times, symbols, values }) =>
      new Float64Array(times.length).map((_, row) => values[row * symbols.length + column]),
    );
    const { returns, unchanged } = countMoves(levels);
    if (returns < FEWEST_RETURNS) {
      tooShort.push(symbol);
      continue;
    }
    const [sameBar, previousBar] = [0, 1].map((bars) => laggedCorrelation(own, market, bars));
    const autocorrelation = laggedCorrelation(own, own, 1);
    // A trend lasts for many bars, in the market or in the asset. A late or averaged price is predictable for one.
    const lateness = (): number => previousBar - Math.max(0, sameBar * laggedCorrelation(market, market, 1));
    const trend = (): number => mean(LATER_LAGS.map((bars) => laggedCorrelation(own, own, bars)));
    const noise = STANDARD_ERRORS / Math.sqrt(returns);
    const [late, smoothed] = [LEAST.late, LEAST.smoothed].map((least) => Math.max(least, noise));
    const kind =
      (2 * unchanged > returns && "frozen") ||
      (previousBar >= late && lateness() >= late && "late") ||
      (autocorrelation >= smoothed && autocorrelation - trend() >= smoothed && "smoothed");
    if (kind) stale.push({ symbol, kind, sameBar, previousBar, autocorrelation, unchangedShare: unchanged / returns });
  }
  return { stale, tooShort };
}

/** Log returns over their earlier volatility, clipped, so that neither a crisis nor a bad tick decides the answer. */
function standardizedMoves(levels: Float64Array): Float64Array {
  const estimator = new EwmEstimator({ spanBars: 63, minBars: 21 });
  return levels.map((level, row) => {
    const move = Math.log(level / levels[row - 1]);
    const standardized = move / estimator.deviation;
    estimator.add(move);
    return Math.max(-CLIP, Math.min(CLIP, standardized));
  });
}

function meansOfOthers(moves: Float64Array): Float64Array {
  let [sum, count] = [0, 0];
  for (const move of moves) {
    if (Number.isNaN(move)) continue;
    sum += move;
    count++;
  }
  return moves.map((move) => (Number.isNaN(move) ? sum / count : (sum - move) / (count - 1)));
}

function countMoves(levels: Float64Array): { returns: number; unchanged: number } {
  let [returns, unchanged] = [0, 0];
  for (let row = 1; row < levels.length; row++) {
    if (!Number.isNaN(levels[row] - levels[row - 1])) returns++;
    if (levels[row] === levels[row - 1]) unchanged++;
  }
  return { returns, unchanged };
}

/** Of `later` with `earlier` so many rows before, over the rows that have both. */
function laggedCorrelation(later: Float64Array, earlier: Float64Array, bars: number): number {
  let [count, sumX, sumY, sumXX, sumYY, sumXY] = [0, 0, 0, 0, 0, 0];
  for (let row = bars; row < later.length; row++) {
    const x = later[row];
    const y = earlier[row - bars];
    if (!Number.isFinite(x + y)) continue;
    count++;
    sumX += x;
    sumY += y;
    sumXX += x * x;
    sumYY += y * y;
    sumXY += x * y;
  }
  return (count * sumXY - sumX * sumY) / Math.sqrt((count * sumXX - sumX ** 2) * (count * sumYY - sumY ** 2));
}
