import type { Axes, Panel } from "./panel.js";
import { requireTime } from "./time.js";

/**
 * Builds a checked panel from row-major values or from an array for each time.
 * @example createPanel({ times: ["2024-01-02", "2024-01-03"], symbols: ["A", "B"] }, [[1, 2], [3, 4]])
 */
export function createPanel({ times, symbols }: Axes, values: Float64Array | readonly (readonly number[])[]): Panel {
  times.forEach((time, row) => {
    requireTime(`createPanel: time ${row}`, time);
    if (row > 0 && time <= times[row - 1]) {
      throw new RangeError(`createPanel: times must ascend, but ${time} follows ${times[row - 1]}.`);
    }
  });
  if (new Set(symbols).size < symbols.length) {
    const repeated = symbols.find((symbol, column) => symbols.indexOf(symbol) < column);
    throw new RangeError(`createPanel: the symbol ${JSON.stringify(repeated)} appears twice.`);
  }
  const fits =
    values instanceof Float64Array
      ? values.length === times.length * symbols.length
      : values.length === times.length && values.every((row) => row.length === symbols.length);
  if (!fits)
    throw new RangeError(`createPanel: the values must fill ${times.length} times × ${symbols.length} symbols.`);
  return { times, symbols, values: values instanceof Float64Array ? values : Float64Array.from(values.flat()) };
}
