import type { TrialModules } from "@rankfolio/research";
import { checkpointFolder } from "@rankfolio/stockformer/node";
import { RANKER_MODULES } from "./ranking/modules.js";
import { seedTrial } from "./stockformer/seed-trial.js";

/** The file that `strategyModules` names. */
const modules: TrialModules = {
  ...RANKER_MODULES,
  stockformer: seedTrial((folder) => (folder === undefined ? undefined : checkpointFolder(folder))),
};

export default modules;
