import { DivergenceError, reportProgress, requireInteger, subtask, type TaskOptions } from "@rankfolio/core";
import { type Grid, gridSize, type Settings, suggestSettings, type Trial } from "./tpe.js";

export interface SearchOptions<G extends Grid, Value> extends TaskOptions {
  readonly grid: G;
  /** How many settings to try; fewer if the grid is smaller. */
  readonly trials: number;
  readonly seed?: number;
  /** Runs one trial. A higher score is better, and only the best trial's value is kept. */
  readonly evaluate: (settings: Settings<G>, task: TaskOptions) => Promise<{ score: number; value: Value }>;
}

export interface SearchResult<G extends Grid, Value> {
  /** The earliest of the trials with the highest score. */
  readonly best: { readonly settings: Settings<G>; readonly score: number; readonly value: Value };
  readonly trials: readonly Trial<G>[];
}

/** Looks for the best settings in a grid. A trial that diverges is recorded, and the search goes on. */
export async function search<G extends Grid, Value>(options: SearchOptions<G, Value>): Promise<SearchResult<G, Value>> {
  const { grid, seed = 0, evaluate } = options;
  requireInteger("search: trials", options.trials, 1);
  const count = Math.min(options.trials, gridSize(grid));
  const trials: Trial<G>[] = [];
  let best: SearchResult<G, Value>["best"] | undefined;
  for (let index = 0; index < count; index++) {
    const settings = suggestSettings(grid, trials, seed);
    const task = subtask(options, index / count, (index + 1) / count, `trial ${index + 1}/${count}`);
    await reportProgress(task, 0, "starting");
    try {
      const { score, value } = await evaluate(settings, task);
      if (!Number.isFinite(score)) throw new DivergenceError(`The trial's score is ${score}.`);
      trials.push({ settings, score });
      if (!best || score > best.score) best = { settings, score, value };
    } catch (error) {
      if (!(error instanceof DivergenceError)) throw error;
      trials.push({ settings, failure: error.message });
    }
  }
  if (!best) throw new DivergenceError(`Every one of ${count} trials diverged. The last: ${trials.at(-1)?.failure}`);
  return { best, trials };
}
