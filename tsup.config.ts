import { readFileSync } from "node:fs";
import { defineConfig } from "tsup";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const subpaths = Object.keys(manifest.exports).map((key) => key.slice(2));

/** `data` is built from packages/data/src/index.ts, and `data/node` from packages/data/src/node.ts. */
function sourceOf(subpath: string): string {
  const [name, file = "index"] = subpath.split("/");
  return `packages/${name}/src/${file}.ts`;
}

const libraries = Object.fromEntries(subpaths.map((subpath) => [subpath, sourceOf(subpath)]));

export default defineConfig({
  entry: { ...libraries, cli: sourceOf("cli/main") },
  dts: { entry: libraries },
  // tsup would bundle these, and a native module cannot load from a bundle.
  external: Object.keys(manifest.optionalDependencies),
  format: "esm",
  splitting: true,
  clean: true,
});
