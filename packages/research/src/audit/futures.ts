import { createRandom, deriveSeed } from "@rankfolio/core";
import { type Panel, rowOf, rowsIn, sliceRows } from "@rankfolio/data";
import { type AuditData, isPanel, panelsOf } from "./stages.js";

/** One rerun. The data is as it was up to and including `after`. */
export interface Probe {
  readonly after: string;
  /** How many later rows follow, with other values. With 0 the data is cut. */
  readonly alteredBars: number;
}

const LEVEL_DEVIATION = 1;
const BAR_DEVIATION = 0.02;

/** The data with the probe's future in place of its own. */
export function withFuture<Data extends AuditData>(data: Data, probe: Probe): Data {
  if (isPanel(data)) return replaceFuture(data, probe) as Data;
  const entries = Object.entries(panelsOf(data)).map(([name, panel]) => [name, replaceFuture(panel, probe)]);
  return Object.fromEntries(entries);
}

/**
 * The future runs backwards, so bars change their shape and gaps move. Each symbol also jumps to a new level, which
 * moves its peak and its mean. All fields of a bar share one factor, so a high stays above its low.
 */
function replaceFuture(panel: Panel, { after, alteredBars }: Probe): Panel {
  const { times, symbols } = panel;
  const known = rowsIn(times, { to: after }).end;
  const kept = sliceRows(panel, { start: 0, end: Math.min(times.length, known + alteredBars) });
  // A copy, since a view would still let a pipeline reach the future through its buffer.
  const result = { ...kept, values: kept.values.slice() };
  symbols.forEach((symbol, column) => {
    const random = createRandom(deriveSeed(0, after, symbol));
    const level = LEVEL_DEVIATION * random.normal();
    for (let row = known; row < kept.times.length; row++) {
      const mirrored = rowOf(panel, known + kept.times.length - 1 - row)[column];
      result.values[row * symbols.length + column] = mirrored * Math.exp(level + BAR_DEVIATION * random.normal());
    }
  });
  return result;
}
