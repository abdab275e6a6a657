import { readFileSync } from "node:fs";
import { defineConfig } from "tsup";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const subpaths = Object.keys(manifest.exports).map((key) => key.slice(2));

/** `data` is built from packages/data/src/index.ts, and `data/node` from packages/data/src/node.ts. */
function sourceOf(subpath: string): string {
  const [name, file = "index"] = subpath.split("/");
  return `packages/${name}/src/${file}.ts`;
}

const entriesOf = (names: string[]): Record<string, string> =>
  Object.fromEntries(names.map((name) => [name, sourceOf(name)]));
const libraries = entriesOf(subpaths);
// Threads load these by URL, so each must be a file of its own.
const loadedByUrl = entriesOf(Object.keys(manifest.imports).map((key) => key.slice(1)));

export default defineConfig({
  entry: { ...libraries, ...loadedByUrl, cli: sourceOf("cli/main") },
  dts: { entry: libraries },
  // tsup would bundle these, and a native module cannot load from a bundle.
  external: Object.keys(manifest.optionalDependencies),
  format: "esm",
  splitting: true,
  clean: true,
});
