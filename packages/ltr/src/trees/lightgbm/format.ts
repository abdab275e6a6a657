// The bits of a split's decision_type. With neither missing bit, NaN is compared as 0.
export const CATEGORICAL = 1;
export const MISSING_GOES_LEFT = 2;
export const ZERO_IS_MISSING = 4;
export const NAN_IS_MISSING = 8;

export const END_OF_TREES = "end of trees";

/** A header line that LightGBM ignores: the names percent-encoded, for when `feature_names` cannot hold them. */
export const EXACT_NAMES = "rankfolio_feature_names";
