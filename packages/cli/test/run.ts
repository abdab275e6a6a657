import { execFile } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { temporaryFolder } from "../../../test/support/folders.js";

const COMMAND = fileURLToPath(new URL("../../../dist/cli.js", import.meta.url));

/** Runs the built command, as a user would. */
export function rankfolio(...args: string[]) {
  return new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
    execFile(process.execPath, [COMMAND, ...args], { maxBuffer: 2 ** 28 }, (error, stdout, stderr) =>
      resolve({ code: Number(error?.code ?? 0), stdout, stderr }),
    );
  });
}

/** A function from a name to its path in a folder that lasts as long as the test. */
export async function scratch() {
  const folder = temporaryFolder(onTestFinished);
  return (...names: string[]) => join(folder, ...names);
}
