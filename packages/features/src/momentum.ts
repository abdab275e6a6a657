import type { Panel } from "@rankfolio/data";
import type { FeatureSet } from "./feature-set.js";
import { skippingGaps } from "./gaps.js";
import { bazSignal, macdSignal } from "./macd.js";
import { ewmVolatility, normalizedReturn, percentChange } from "./returns.js";

export type MomentumFeatureName =
  "ret_21" | `norm_${1 | 3 | 5 | 10 | 21}` | `macd_${"8_24" | "16_48" | "32_96"}` | "baz";

/** The ten features of the currency paper, not yet winsorised. All are defined from a symbol's 314th price on. */
export function momentumFeatures(
  prices: Panel,
  volatility: Panel = ewmVolatility(prices),
): FeatureSet<MomentumFeatureName> {
  const fast = macdSignal(prices, { fastBars: 8, slowBars: 24 });
  const medium = macdSignal(prices, { fastBars: 16, slowBars: 48 });
  const slow = macdSignal(prices, { fastBars: 32, slowBars: 96 });
  return {
    ret_21: skippingGaps(prices, (own) => percentChange(own, 21)),
    norm_1: normalizedReturn(prices, volatility, 1),
    norm_3: normalizedReturn(prices, volatility, 3),
    norm_5: normalizedReturn(prices, volatility, 5),
    norm_10: normalizedReturn(prices, volatility, 10),
    norm_21: normalizedReturn(prices, volatility, 21),
    macd_8_24: fast,
    macd_16_48: medium,
    macd_32_96: slow,
    baz: bazSignal([fast, medium, slow]),
  };
}
