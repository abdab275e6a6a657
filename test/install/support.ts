import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { temporaryFolder } from "../support/folders.js";

export const PNPM = ["npx", "--yes", manifest.packageManager];

const cleanUps: (() => unknown)[] = [];
afterAll(() => Promise.all(cleanUps.map((cleanUp) => cleanUp())));

/** Runs a command as a user would: without the settings that npm hands to this repository's scripts. */
export async function run(cwd: string, [program, ...args]: string[], env: Record<string, string> = {}) {
  const own = Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_registry)|NODE_PATH|VITEST)/.test(name));
  const options = { cwd, env: { ...Object.fromEntries(own), ...env }, maxBuffer: 2 ** 26 };
  const { stdout } = await promisify(execFile)(program, args, options).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

export async function emptyFolder() {
  return temporaryFolder((cleanUp) => cleanUps.push(cleanUp));
}

export async function emptyProject() {
  const folder = await emptyFolder();
  await writeFile(join(folder, "package.json"), JSON.stringify({ name: "mine", private: true }));
  return folder;
}

/** The working tree as a repository of its own, so that building in it disturbs no other test. */
export async function snapshot() {
  const folder = await emptyFolder();
  const copy = `git ls-files -z --cached --others --exclude-standard | tar --null --ignore-failed-read -cT - | tar -xC "$0"`;
  await run(".", ["bash", "-c", copy, folder]);
  await run(folder, ["git", "init", "-q"]);
  await run(folder, ["git", "add", "-A"]);
  await run(folder, ["git", "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-qm", "Snapshot"]);
  return folder;
}
