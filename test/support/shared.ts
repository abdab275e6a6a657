import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe } from "vitest";

const folder = fileURLToPath(new URL("../../../shared/", import.meta.url));

/** A file among the real data and golden values, which lie beside the checkout and may not be redistributed. */
export const sharedPath = (path: string) => folder + path;

/** A suite that needs those files. Read them inside its tests or hooks. Without them it skips and says so. */
export function describeWithShared(name: string, suite: () => void) {
  if (existsSync(folder)) return describe(name, suite);
  console.warn(`Skipping "${name}": there is no ../shared folder.`);
  return describe.skip(name, suite);
}
