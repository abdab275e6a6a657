import { rowsIn } from "@rankfolio/data";
import type { NamedStage } from "./stages.js";

/** The earliest value of a stage that differs between two runs. */
export interface Change {
  readonly stage: string;
  readonly time: string;
  readonly symbol: string;
  readonly was: number;
  readonly became: number;
}

export interface Comparison {
  /** In the pipeline's order, one for each stage that changed. */
  readonly changes: readonly Change[];
  /** The stages that had a number to compare. */
  readonly compared: readonly string[];
}

/** Compares the values known by `until`, matched by time and symbol. Without `until`, compares them all. */
export function compareStages(
  original: readonly NamedStage[],
  rerun: readonly NamedStage[],
  { until, tolerance }: { readonly until?: string; readonly tolerance: number },
): Comparison {
  const changes: Change[] = [];
  const compared: string[] = [];
  for (const stage of original) {
    const other = rerun.find(({ name }) => name === stage.name);
    if (!other) continue;
    const { change, hasNumbers } = firstChange(stage, other, until, tolerance);
    if (change) changes.push(change);
    if (change || hasNumbers) compared.push(stage.name);
  }
  return { changes, compared };
}

function firstChange(
  { name, panel, spanBars }: NamedStage,
  { panel: other }: NamedStage,
  until: string | undefined,
  tolerance: number,
): { change?: Change; hasNumbers?: boolean } {
  const known = rowsIn(panel.times, { to: until }).end;
  const otherRows = new Map(other.times.map((time, row) => [time, row]));
  const symbols = [...new Set([...panel.symbols, ...other.symbols])];
  const [columns, otherColumns] = [panel, other].map((one) => {
    const bySymbol = new Map(one.symbols.map((symbol, column) => [symbol, column]));
    return Int32Array.from(symbols, (symbol) => bySymbol.get(symbol) ?? -1);
  });
  const [width, otherWidth] = [panel.symbols.length, other.symbols.length];
  let hasNumbers = false;
  for (let row = 0; row < known; row++) {
    const otherRow = otherRows.get(panel.times[row]);
    if (otherRow === undefined || row + spanBars(row) >= known) continue;
    let scale: number | undefined;
    for (let index = 0; index < symbols.length; index++) {
      const column = columns[index];
      const otherColumn = otherColumns[index];
      const was = column < 0 ? NaN : panel.values[row * width + column];
      const became = otherColumn < 0 ? NaN : other.values[otherRow * otherWidth + otherColumn];
      if (was === became) hasNumbers = true;
      if (was === became || (Number.isNaN(was) && Number.isNaN(became))) continue;
      // An asset that lists later may be absent from one run and unheld in the other.
      if (Math.min(column, otherColumn) < 0 && !was && !became) continue;
      // Rounding error in a value near zero follows the size of its neighbours.
      scale ??= typicalSize(panel.values.subarray(row * width, (row + 1) * width));
      if (!(Math.abs(was - became) / Math.max(scale, Math.abs(was)) <= tolerance)) {
        return { change: { stage: name, time: panel.times[row], symbol: symbols[index], was, became } };
      }
      hasNumbers = true;
    }
  }
  return { hasNumbers };
}

function typicalSize(values: Float64Array): number {
  const sizes = values.filter((value) => Number.isFinite(value) && value !== 0).map(Math.abs);
  return sizes.sort()[sizes.length >> 1] ?? 0;
}
