import type { Bars } from "@rankfolio/data";
import type { TrialModule } from "@rankfolio/research";
import type { Checkpoints } from "@rankfolio/stockformer";
import { runStockFormerSeed } from "./run-seed.js";
import type { StockFormerSettings } from "./settings.js";

/** The trial module that runs one seed. */
export function seedTrial(
  checkpointsIn: (folder?: string) => Checkpoints | undefined,
): TrialModule<StockFormerSettings, Bars> {
  return ({ data, settings, seed }, { checkpointFolder, ...task }) =>
    runStockFormerSeed(data, settings, seed, { ...task, checkpoints: checkpointsIn(checkpointFolder) });
}
