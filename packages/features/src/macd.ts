import { requireNumber } from "@rankfolio/core";
import { mapCells, type Panel, zipCells } from "@rankfolio/data";
import { ewmMean } from "./ewm.js";
import { skippingGaps } from "./gaps.js";
import { rollingDeviation } from "./rolling.js";

const PRICE_WINDOW_BARS = 63;
const SIGNAL_WINDOW_BARS = 252;
// A deviation this small, relative to its values, is a hard peg: the signal is zero rather than noise over noise.
const PEG_DEVIATION = 1e-12;

/**
 * The MACD signal of Baz et al. (2015): a fast less a slow mean of the price, over the price's 63-row deviation,
 * over its own 252-row deviation. A time scale S weighs the newest price by 1 / S. It starts at a symbol's 314th price.
 */
export function macdSignal(prices: Panel, scales: { readonly fastBars: number; readonly slowBars: number }): Panel {
  const { fastBars, slowBars } = scales;
  requireNumber("macdSignal: fastBars", fastBars, 1);
  requireNumber("macdSignal: slowBars", slowBars, fastBars);
  return skippingGaps(prices, (own) => unbrokenMacd(own, fastBars, slowBars));
}

function unbrokenMacd(prices: Panel, fastBars: number, slowBars: number): Panel {
  const mean = (bars: number): Panel => ewmMean(prices, { spanBars: 2 * bars - 1 });
  const spread = zipCells(mean(fastBars), mean(slowBars), (fast, slow) => fast - slow);
  const priceDeviation = zipCells(rollingDeviation(prices, PRICE_WINDOW_BARS), prices, (deviation, price) =>
    deviation <= PEG_DEVIATION * price ? 0 : deviation,
  );
  const scaled = zipCells(spread, priceDeviation, (value, deviation) => (deviation === 0 ? 0 : value / deviation));
  return zipCells(scaled, rollingDeviation(scaled, SIGNAL_WINDOW_BARS), (value, deviation) =>
    deviation <= PEG_DEVIATION ? 0 : value / deviation,
  );
}

/** The mean of y·exp(-y²/4)/0.89 over MACD signals y. That response peaks near y = √2 and fades for stretched trends. */
export function bazSignal(signals: readonly [Panel, ...Panel[]]): Panel {
  const total = signals
    .map((signal) => mapCells(signal, (y) => (y * Math.exp((-y * y) / 4)) / 0.89))
    .reduce((sum, response) => zipCells(sum, response, (left, right) => left + right));
  return mapCells(total, (sum) => sum / signals.length);
}
