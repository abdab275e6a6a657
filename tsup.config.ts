import { defineConfig } from "tsup";
import manifest from "./package.json" with { type: "json" };
import { ENTRY_POINTS, sourceOf } from "./scripts/entry-points.js";

const entriesOf = (names: readonly string[]): Record<string, string> =>
  Object.fromEntries(names.map((name) => [name, sourceOf(name)]));
const libraries = entriesOf(ENTRY_POINTS);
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
