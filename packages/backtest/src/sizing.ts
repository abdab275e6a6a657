import { requirePositive } from "@rankfolio/core";
import { mapRows, type Panel, rowOf, zipCells } from "@rankfolio/data";
import { EwmEstimator, type EwmOptions, ewmVolatility, type VolatilityOptions } from "@rankfolio/features";
import { costModel } from "./costs.js";
import { type Market, simulate } from "./simulate.js";

/** Resizes weights on the row where they are traded, from prices up to that row. */
export type Sizing = (weights: Panel, market: Market) => Panel;

export interface VolatilityTarget {
  /** As a fraction a year: 0.15 is 15%. */
  readonly annualVolatility: number;
}

/** Multiplies each weight by the target over that asset's own volatility. An asset with none yet is not held. */
export function assetVolatilityTarget(options: VolatilityTarget & Omit<VolatilityOptions, "periodsPerYear">): Sizing {
  requirePositive("assetVolatilityTarget: annualVolatility", options.annualVolatility);
  return (weights, { prices, periodsPerYear }) => {
    const target = options.annualVolatility / Math.sqrt(periodsPerYear);
    const volatility = ewmVolatility(prices, { ...options, periodsPerYear });
    return zipCells(weights, volatility, (weight, perBar) => weight * (perBar > 0 ? target / perBar : 0));
  };
}

/**
 * Levers the whole book by the target over the weighted deviation of its own earlier returns (by default span 63).
 * The leverage is 1 until there are `minBars` of them (by default 21), and has no cap.
 */
export function portfolioVolatilityTarget(options: VolatilityTarget & Partial<EwmOptions>): Sizing {
  const { annualVolatility, spanBars = 63, minBars = 21 } = options;
  requirePositive("portfolioVolatilityTarget: annualVolatility", annualVolatility);
  return (weights, market) => {
    const target = annualVolatility / Math.sqrt(market.periodsPerYear);
    const unlevered = simulate(weights, market, costModel(market.prices, { costBps: 0 }));
    const estimator = new EwmEstimator({ spanBars, minBars });
    const leverage = new Float64Array(weights.times.length).fill(1);
    unlevered.grossReturns.forEach((gain, step) => {
      if (estimator.deviation > 0) leverage[market.rows.start + step] = target / estimator.deviation;
      // A spell out of the market would shrink the estimate, and the book would return hugely levered.
      // The first row always counts, so that a book traded a bar late warms up on the same day as a prompt one.
      if (step === 0 || rowOf(unlevered.weights, step).some((weight) => weight !== 0)) estimator.add(gain);
    });
    return mapRows(weights, (values, row) => values.map((weight) => weight * leverage[row]));
  };
}
