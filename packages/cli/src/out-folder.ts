import { existsSync } from "node:fs";
import { access, constants, mkdir, readdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { ModelError, type ModelRecord } from "@rankfolio/core";
import { loadRecord, saveRecord } from "@rankfolio/core/node";
import { TRADER_KINDS } from "@rankfolio/stockformer";
import { printNotes } from "./print.js";

const REPORT_FILES = /^(report\.html|(results|series|figures)\.json|(metrics|returns|weights)\.csv|figures)$/;
const SUBFOLDERS = ["journal", "models", "figures"];
const STRATEGY_KINDS: readonly string[] = ["ranking", ...TRADER_KINDS];

/** Refuses, before any training, a folder that cannot be written or that holds files of its own under a report's names. */
export async function checkOutFolder(out: string): Promise<void> {
  let names: string[];
  try {
    await mkdir(out, { recursive: true });
    names = await readdir(out);
    for (const folder of [out, ...SUBFOLDERS.filter((name) => names.includes(name)).map((name) => join(out, name))]) {
      await mkdir(folder, { recursive: true });
      await access(folder, constants.W_OK);
    }
  } catch (cause) {
    throw new Error(`--out must be a folder that can be written, but "${out}" is not (${(cause as Error).message}).`);
  }
  const taken = names.filter((name) => REPORT_FILES.test(name));
  // A command makes the journal before anything else, and a report starts with results.json.
  const isOurs = ["journal", "series.json"].some((name) => names.includes(name)) && names.includes("results.json");
  if (taken.length > 0 && !isOurs) {
    throw new Error(`The report would overwrite ${taken.join(", ")} in ${out}. Give --out a folder of its own.`);
  }
}

/** Saves this run's strategies, and moves those of earlier runs aside, where they cannot pass for this report's. */
export async function saveModels(out: string, models: Readonly<Record<string, ModelRecord>>): Promise<void> {
  const [folder, aside] = [join(out, "models"), join(out, "earlier-models")];
  for (const [name, record] of Object.entries(models)) await saveRecord(join(folder, name), record);
  const moved: string[] = [];
  for (const name of existsSync(folder) ? await readdir(folder) : []) {
    if (Object.hasOwn(models, name) || !(await isStrategy(join(folder, name)))) continue;
    await mkdir(aside, { recursive: true });
    await rm(join(aside, name), { recursive: true, force: true });
    await rename(join(folder, name), join(aside, name));
    moved.push(name);
  }
  if (moved.length > 0) printNotes([`Moved to ${aside}, as this run did not train them: ${moved.join(", ")}.`]);
}

async function isStrategy(folder: string): Promise<boolean> {
  if (!existsSync(join(folder, "model.json"))) return false;
  try {
    return STRATEGY_KINDS.includes((await loadRecord(folder)).kind);
  } catch (error) {
    if (error instanceof ModelError) return false;
    throw error;
  }
}
