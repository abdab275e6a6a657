export { firstInputRow, INDICATOR_CHANNELS, WINDOW_CHANNELS } from "./bar-history.js";
export { type BarInputs, barInputs } from "./bar-inputs.js";
export { type BarScaling, type BarScalingOptions, fitBarScaling } from "./bar-scaling.js";
export { type CovarianceOptions, RollingCovariance } from "./covariance.js";
export { bucketByTime, rankByTime, zscoreByTime } from "./cross-section.js";
export { EwmEstimator, type EwmOptions, ewmDeviation, ewmMean, winsorize } from "./ewm.js";
export { type FeatureSet, featureAxes, mapFeatures } from "./feature-set.js";
export { skippingGaps } from "./gaps.js";
export {
  bollingerBands,
  commodityChannelIndex,
  directionalIndex,
  type IndicatorName,
  macdLine,
  movingAverage,
  relativeStrengthIndex,
  technicalIndicators,
} from "./indicators.js";
export { gradedLabels, type LabelOptions, type Labels } from "./labels.js";
export { bazSignal, macdSignal } from "./macd.js";
export { type MomentumFeatureName, momentumFeatures } from "./momentum.js";
export { ewmVolatility, lag, normalizedReturn, percentChange, type VolatilityOptions } from "./returns.js";
export { rollingDeviation } from "./rolling.js";
export { applyScaler, fitScaler, type Scaler } from "./scaler.js";
export { firstRankableRow, type ListOptions, predictPanel, predictRows, toLabelledLists, toLists } from "./to-lists.js";
