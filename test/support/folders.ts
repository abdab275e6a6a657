import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Registers work for the end of a test or a benchmark, as `onTestFinished` and `afterAll` do. */
export type Defer = (cleanUp: () => Promise<void> | void) => void;

export function temporaryFolder(defer: Defer): string {
  const folder = mkdtempSync(join(tmpdir(), "rankfolio-"));
  defer(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}
