import { requireInteger, requireNumber } from "@rankfolio/core";
import { type Bars, emptyPanel, type Panel, requireSameAxes } from "@rankfolio/data";
import { EwmEstimator } from "./ewm.js";
import type { FeatureSet } from "./feature-set.js";

/** The indicators of the StockFormer paper, under their stockstats names, in the order that a model reads them. */
export const INDICATOR_NAMES = [
  "macd",
  "boll_ub",
  "boll_lb",
  "rsi_30",
  "cci_30",
  "dx_30",
  "close_30_sma",
  "close_60_sma",
] as const;

export type IndicatorName = (typeof INDICATOR_NAMES)[number];

/** The eight indicators, unscaled. */
export function technicalIndicators(bars: Pick<Bars, "high" | "low" | "close">): FeatureSet<IndicatorName> {
  const { upper, lower } = bollingerBands(bars.close);
  return {
    macd: macdLine(bars.close),
    boll_ub: upper,
    boll_lb: lower,
    rsi_30: relativeStrengthIndex(bars.close),
    cci_30: commodityChannelIndex(bars),
    dx_30: directionalIndex(bars),
    close_30_sma: movingAverage(bars.close, 30),
    close_60_sma: movingAverage(bars.close, 60),
  };
}

/** The mean of the latest `windowBars` values, or of all so far while there are fewer. */
export function movingAverage(prices: Panel, windowBars: number): Panel {
  requireInteger("movingAverage: windowBars", windowBars, 1);
  return overOwnBars("movingAverage", [prices], (series) =>
    series.map((_, bar) => trailingMean(series, bar, windowBars)),
  );
}

/** A fast less a slow exponentially weighted mean, in units of price. The default spans are 12 and 26. */
export function macdLine(
  prices: Panel,
  { fastSpanBars = 12, slowSpanBars = 26 }: { readonly fastSpanBars?: number; readonly slowSpanBars?: number } = {},
): Panel {
  requireNumber("macdLine: fastSpanBars", fastSpanBars, 1);
  requireNumber("macdLine: slowSpanBars", slowSpanBars, fastSpanBars);
  return overOwnBars("macdLine", [prices], (series) => {
    const slow = weightedMeans(series, slowSpanBars);
    return weightedMeans(series, fastSpanBars).map((fast, bar) => fast - slow[bar]);
  });
}

/** The moving average ± some sample deviations of the same values (by default 20 bars and 2). NaN on the first bar. */
export function bollingerBands(
  prices: Panel,
  { windowBars = 20, deviations = 2 }: { readonly windowBars?: number; readonly deviations?: number } = {},
): FeatureSet<"upper" | "lower"> {
  requireInteger("bollingerBands: windowBars", windowBars, 2);
  requireNumber("bollingerBands: deviations", deviations, 0);
  const band = (reach: number): Panel =>
    overOwnBars("bollingerBands", [prices], (series) =>
      series.map((_, bar) => {
        const mean = trailingMean(series, bar, windowBars);
        const count = Math.min(bar + 1, windowBars);
        let squares = 0;
        for (let back = 0; back < count; back++) squares += (series[bar - back] - mean) ** 2;
        return mean + reach * Math.sqrt(squares / (count - 1));
      }),
    );
  return { upper: band(deviations), lower: band(-deviations) };
}

/** Smoothed gains as a percentage of smoothed gains and losses; 50 until the price has moved. */
export function relativeStrengthIndex(prices: Panel, smoothingBars: number = 30): Panel {
  requireNumber("relativeStrengthIndex: smoothingBars", smoothingBars, 1);
  return overOwnBars("relativeStrengthIndex", [prices], (series) => {
    const moves = changes(series);
    const [gains, losses] = [1, -1].map((sign) =>
      wilderMeans(
        moves.map((move) => Math.max(sign * move, 0)),
        smoothingBars,
      ),
    );
    return gains.map((gain, bar) => (gain + losses[bar] > 0 ? (100 * gain) / (gain + losses[bar]) : 50));
  });
}

/** How far (high + low + close) / 3 lies from its mean, over 0.015 mean distances; 0 until the window is full. */
export function commodityChannelIndex(bars: Pick<Bars, "high" | "low" | "close">, windowBars: number = 30): Panel {
  requireInteger("commodityChannelIndex: windowBars", windowBars, 2);
  return overOwnBars("commodityChannelIndex", [bars.high, bars.low, bars.close], (highs, lows, closes) => {
    const typical = closes.map((close, bar) => (highs[bar] + lows[bar] + close) / 3);
    return typical.map((price, bar) => {
      if (bar < windowBars - 1) return 0;
      const mean = trailingMean(typical, bar, windowBars);
      let distance = 0;
      for (let back = 0; back < windowBars; back++) distance += Math.abs(typical[bar - back] - mean);
      return distance > 0 ? (price - mean) / ((0.015 * distance) / windowBars) : 0;
    });
  });
}

/** Wilder's DX: from 0 when highs rise as much as lows fall, to 100 when only one of the two happens. */
export function directionalIndex(bars: Pick<Bars, "high" | "low">, smoothingBars: number = 30): Panel {
  requireNumber("directionalIndex: smoothingBars", smoothingBars, 1);
  return overOwnBars("directionalIndex", [bars.high, bars.low], (highs, lows) => {
    const rises = changes(highs);
    const falls = changes(lows).map((move) => -move);
    const leading = (moves: Float64Array, rivals: Float64Array): Float64Array =>
      wilderMeans(
        moves.map((move, bar) => (move > Math.max(rivals[bar], 0) ? move : 0)),
        smoothingBars,
      );
    const downs = leading(falls, rises);
    return leading(rises, falls).map((up, bar) =>
      up + downs[bar] > 0 ? (100 * Math.abs(up - downs[bar])) / (up + downs[bar]) : 0,
    );
  });
}

/** Runs `compute` on each symbol's series without the rows where any is missing. Those rows stay NaN. */
function overOwnBars(caller: string, panels: Panel[], compute: (...series: Float64Array[]) => Float64Array): Panel {
  for (const panel of panels) requireSameAxes(caller, panels[0], panel);
  const result = emptyPanel(panels[0]);
  const width = result.symbols.length;
  const cells = new Int32Array(result.times.length);
  const series = panels.map(() => new Float64Array(cells.length));
  for (let column = 0; column < width; column++) {
    let count = 0;
    for (let cell = column; cell < result.values.length; cell += width) {
      let sum = 0;
      for (let field = 0; field < panels.length; field++) {
        series[field][count] = panels[field].values[cell];
        sum += series[field][count];
      }
      if (!Number.isNaN(sum)) cells[count++] = cell;
    }
    const values = compute(...series.map((field) => field.subarray(0, count)));
    for (let bar = 0; bar < count; bar++) result.values[cells[bar]] = values[bar];
  }
  return result;
}

function trailingMean(series: Float64Array, bar: number, windowBars: number): number {
  const count = Math.min(bar + 1, windowBars);
  // Summing distances from the newest value gives a halted price back exactly, so no ratio divides noise by noise.
  const newest = series[bar];
  let distance = 0;
  for (let back = 1; back < count; back++) distance += series[bar - back] - newest;
  return newest + distance / count;
}

function changes(series: Float64Array): Float64Array {
  return series.map((value, bar) => (bar === 0 ? 0 : value - series[bar - 1]));
}

function weightedMeans(series: Float64Array, spanBars: number): Float64Array {
  const estimator = new EwmEstimator({ spanBars });
  return series.map((value) => {
    estimator.add(value);
    return estimator.mean;
  });
}

/** Weighted means in which the newest value weighs 1 / `smoothingBars`. */
function wilderMeans(series: Float64Array, smoothingBars: number): Float64Array {
  return weightedMeans(series, 2 * smoothingBars - 1);
}
