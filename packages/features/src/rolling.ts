import { requireInteger } from "@rankfolio/core";
import { mapColumns, type Panel } from "@rankfolio/data";

/** The sample deviation of each symbol's latest `windowBars` values; NaN unless all of them are there. */
export function rollingDeviation(panel: Panel, windowBars: number): Panel {
  requireInteger("rollingDeviation: windowBars", windowBars, 2);
  return mapColumns(panel, (series) =>
    rollingSquares(series, windowBars).map((squares) => Math.sqrt(squares / (windowBars - 1))),
  );
}

/**
 * Each window's sum of squared distances from its mean, in constant time a row.
 *
 * Taking the oldest value out of a running sum leaves rounding noise that swamps a pegged rate. So the series
 * is cut into blocks of one window's length, and a window joins the tail of one block to the head of the next.
 */
function rollingSquares(series: Float64Array, window: number): Float64Array {
  const result = new Float64Array(series.length).fill(NaN);
  if (window > series.length) return result;
  // Indexed by the tail's length.
  const tailMeans = new Float64Array(window);
  const tailSquares = new Float64Array(window);
  for (let start = 0; start < series.length; start += window) {
    for (let length = 1; length < window; length++) {
      const value = start === 0 ? NaN : series[start - length];
      const step = value - tailMeans[length - 1];
      tailMeans[length] = tailMeans[length - 1] + step / length;
      tailSquares[length] = tailSquares[length - 1] + step * (value - tailMeans[length]);
    }
    let headMean = 0;
    let headSquares = 0;
    for (let head = 1; head <= Math.min(window, series.length - start); head++) {
      const value = series[start + head - 1];
      const step = value - headMean;
      headMean += step / head;
      headSquares += step * (value - headMean);
      const tail = window - head;
      const gap = headMean - tailMeans[tail];
      result[start + head - 1] = headSquares + tailSquares[tail] + (gap * gap * head * tail) / window;
    }
  }
  return result;
}
