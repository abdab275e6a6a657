import type { Ranker } from "@rankfolio/core";
import type { ExecutionOptions } from "@rankfolio/nn";
import { type Grid, localRunner, type Runner, rankerOn, tunedOn } from "@rankfolio/research";
import { restoreRanker } from "../restore.js";
import { RANKER_MODULES } from "./modules.js";

export type ModelName = keyof typeof RANKER_MODULES;

/** A ranker as plain data. */
export interface Recipe {
  readonly model: ModelName;
  /** The model's own options. For "mlp" and "listnet", `width` stands for two hidden layers of that width. */
  readonly settings?: object;
  /** What a search varies. */
  readonly grid?: Grid;
}

export interface RecipeOptions extends ExecutionOptions {
  readonly seed: number;
  /** Searches the recipe's grid with this many trials. Without it, the settings are used as they are. */
  readonly trials?: number;
  readonly runner?: Runner;
}

export function rankerFor({ model, settings, grid }: Recipe, options: RecipeOptions): Ranker {
  const { trials, seed, device, threads, runner = localRunner(RANKER_MODULES) } = options;
  const execution = model === "ridge" || model === "lambdamart" ? {} : { device, threads };
  const trial = { module: model, settings: { ...settings, ...execution }, seed, restore: restoreRanker };
  return !grid || trials === undefined ? rankerOn(runner, trial) : tunedOn(runner, { ...trial, grid, trials });
}
