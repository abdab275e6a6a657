import { perUnitOfRisk, preciseMean } from "./moments.js";

/** Gives the mean or the Sharpe ratio of any set of runs of a series, in time that follows the number of runs. */
export class RunningSums {
  readonly #centre: number;
  readonly #sums: Float64Array;
  readonly #squares: Float64Array;

  constructor(values: Float64Array) {
    // Sums of centred values keep their digits, so a constant series has no variance.
    this.#centre = preciseMean(values);
    this.#sums = new Float64Array(values.length + 1);
    this.#squares = new Float64Array(values.length + 1);
    values.forEach((value, index) => {
      this.#sums[index + 1] = this.#sums[index] + (value - this.#centre);
      this.#squares[index + 1] = this.#squares[index] + (value - this.#centre) ** 2;
    });
  }

  /** `edges` holds the start and the end of each run in turn. The Sharpe ratio is per period. */
  over(edges: readonly number[]): { readonly mean: number; readonly sharpe: number } {
    let [count, sum, squares] = [0, 0, 0];
    for (let edge = 0; edge < edges.length; edge += 2) {
      const start = edges[edge];
      const end = edges[edge + 1];
      count += end - start;
      sum += this.#sums[end] - this.#sums[start];
      squares += this.#squares[end] - this.#squares[start];
    }
    const average = this.#centre + sum / count;
    const spread = squares - (sum * sum) / count;
    const deviation = spread > 1e-12 * squares ? Math.sqrt(spread / (count - 1)) : 0;
    return { mean: average, sharpe: perUnitOfRisk(average, deviation) };
  }
}
