import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { version } from "../../package.json";
import type { TrialModule } from "./trial.js";

/** A path or a file URL. Its default export holds trial modules by name. */
export type ModuleFile = string | URL;

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'](\.{1,2}\/[^"'\n]+\.\w+)["']/g;

export function urlOf(file: ModuleFile): string {
  return String(file).startsWith("file:") ? String(file) : pathToFileURL(String(file)).href;
}

export async function loadModules(urls: readonly string[]): Promise<Map<string, TrialModule>> {
  const modules = new Map<string, TrialModule>();
  for (const url of urls) {
    for (const [name, module] of await modulesIn(url)) {
      if (modules.has(name)) throw new RangeError(`Two files have a trial module named ${name}. Rename it in ${url}.`);
      modules.set(name, module);
    }
  }
  return modules;
}

/** For each module, a hash of this library's version, its file, and the files that one imports by relative path. */
export async function codeHashes(urls: readonly string[]): Promise<Map<string, string>> {
  await loadModules(urls);
  const hashes = new Map<string, string>();
  for (const url of urls) {
    const hash = createHash("sha256").update(version);
    const files = new Set([url]);
    for (const file of files) {
      const source = await readFile(new URL(file), "utf8");
      hash.update(source);
      for (const [, path] of source.matchAll(RELATIVE_IMPORT)) {
        // A TypeScript file is imported under the name that it would have once compiled.
        const names = [path, path.replace(/js$/, "ts")].map((name) => new URL(name, file));
        for (const name of names.filter((candidate) => existsSync(candidate))) files.add(name.href);
      }
    }
    const digest = hash.digest("hex");
    for (const [name] of await modulesIn(url)) hashes.set(name, digest);
  }
  return hashes;
}

async function modulesIn(url: string): Promise<[string, TrialModule][]> {
  const { default: exported } = await import(url);
  const modules = Object.entries<TrialModule>(exported ?? {});
  if (modules.length > 0 && modules.every(([, module]) => typeof module === "function")) return modules;
  throw new TypeError(`${url} must have an object of trial functions as its default export.`);
}
