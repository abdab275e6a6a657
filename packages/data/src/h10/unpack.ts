import { emptyPanel, type Panel } from "../panel.js";
import { DAY_MS, dateAt } from "../time.js";
import packed from "./rates.json";

/** Reverses scripts/extract-h10.ts, which stores days and published digits as steps from the one before. */
export function unpackRates(): Panel {
  let day = 0;
  const times = packed.daySteps.map((step) => {
    day += step;
    return dateAt(day * DAY_MS);
  });
  const panel = emptyPanel({ times, symbols: packed.series.map(({ symbol }) => symbol) });
  packed.series.forEach(({ quote, scale, steps }, column) => {
    let digits = 0;
    steps.forEach((step, row) => {
      if (step === null) return;
      digits += step;
      const published = digits / scale;
      panel.values[row * packed.series.length + column] = quote === "in-usd" ? 1 / published : published;
    });
  });
  return panel;
}
