import { deriveSeed, type Ranker } from "@rankfolio/core";
import { lambdaMart, listNet, mlp, ridge } from "@rankfolio/ltr";
import type { ExecutionOptions } from "@rankfolio/nn";
import { transformerRanker } from "@rankfolio/rerank-transformer";
import { type Grid, tuned } from "@rankfolio/research";

export type ModelName = "ridge" | "mlp" | "listnet" | "lambdamart" | "transformer";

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
}

export function rankerFor({ model, settings, grid }: Recipe, options: RecipeOptions): Ranker {
  const { trials, seed } = options;
  if (!grid || trials === undefined) return build(model, settings ?? {}, options);
  return tuned({
    grid,
    trials,
    seed: deriveSeed(seed, "search"),
    build: (point) => build(model, { ...settings, ...point }, options),
  });
}

function build(model: ModelName, settings: object, { seed, device, threads }: RecipeOptions): Ranker {
  if (model === "ridge") return ridge(settings);
  if (model === "lambdamart") return lambdaMart({ ...settings, seed });
  if (model === "transformer") return transformerRanker({ ...settings, seed, device, threads });
  const { width, ...rest } = settings as { width?: number };
  const layers = width === undefined ? {} : { hiddenUnits: [width, width] };
  return (model === "mlp" ? mlp : listNet)({ ...rest, ...layers, seed, device, threads });
}
