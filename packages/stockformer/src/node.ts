import { existsSync } from "node:fs";
import { join } from "node:path";
import { pack } from "@rankfolio/core";
import { hashPacked, loadRecord, saveRecord } from "@rankfolio/core/node";
import type { Checkpoints } from "./training.js";

interface Stored {
  readonly kind: "checkpoint";
  readonly checkpoint: unknown;
}

/** Keeps each stage in a folder named after a hash of its recipe, so other bars, settings or seeds never resume it. */
export function checkpointFolder(folder: string): Checkpoints {
  function folderOf(name: string, recipe: object): string {
    return join(folder, `${name}-${hashPacked(pack(recipe)).slice(0, 16)}`);
  }
  return {
    async load(name, recipe) {
      const path = folderOf(name, recipe);
      if (!existsSync(join(path, "model.json"))) return undefined;
      return (await loadRecord<Stored>(path, "checkpoint")).checkpoint;
    },
    save(name, recipe, checkpoint) {
      const stored: Stored = { kind: "checkpoint", checkpoint };
      return saveRecord(folderOf(name, recipe), stored);
    },
  };
}
