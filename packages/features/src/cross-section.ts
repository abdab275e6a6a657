import { averageRanks, requireInteger } from "@rankfolio/core";
import { mapRows, type Panel } from "@rankfolio/data";
import { applyScaler, fitScaler } from "./scaler.js";

/** Each value's place among that time's values, from 0 (lowest) to 1 (highest). Ties share it; a lone value gets 0.5. */
export function rankByTime(panel: Panel): Panel {
  return mapRows(panel, (values) => {
    const count = countDefined(values);
    return averageRanks(values).map((rank) => (count === 1 ? rank / 2 : (rank - 1) / (count - 1)));
  });
}

/** Each value's distance from that time's mean, in sample deviations; 0 where all are equal. */
export function zscoreByTime(panel: Panel): Panel {
  return mapRows(panel, (values) => applyScaler(fitScaler(values, 1), values));
}

/** Buckets each time's values from 0 (lowest) to `buckets` - 1, as floor((mean rank - 1) · buckets / count). */
export function bucketByTime(panel: Panel, buckets: number): Panel {
  requireInteger("bucketByTime: buckets", buckets, 1);
  return mapRows(panel, (values) => {
    const count = countDefined(values);
    return averageRanks(values).map((rank) => Math.floor(((rank - 1) * buckets) / count));
  });
}

function countDefined(values: Float64Array): number {
  return values.reduce((count, value) => (Number.isNaN(value) ? count : count + 1), 0);
}
