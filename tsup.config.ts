import { readFileSync } from "node:fs";
import { defineConfig } from "tsup";

const subpaths = Object.keys(JSON.parse(readFileSync("package.json", "utf8")).exports).map((key) => key.slice(2));

/** `data` is built from packages/data/src/index.ts, and `data/node` from packages/data/src/node.ts. */
function sourceOf(subpath: string): string {
  const [name, file = "index"] = subpath.split("/");
  return `packages/${name}/src/${file}.ts`;
}

const libraries = Object.fromEntries(subpaths.map((subpath) => [subpath, sourceOf(subpath)]));

export default defineConfig({
  entry: { ...libraries, cli: sourceOf("cli/main") },
  dts: { entry: libraries },
  format: "esm",
  splitting: true,
  clean: true,
});
