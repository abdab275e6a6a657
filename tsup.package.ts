import { readFileSync } from "node:fs";
import { defineConfig } from "tsup";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const outputs: string[] = Object.values({ ...manifest.exports, ...manifest.imports, ...manifest.bin });

/** Builds the package in the working folder, with one entry for each of its exports, own imports and commands. */
export default defineConfig({
  entry: outputs.map((output) => output.replace("dist/", "src/").replace(/\.js$/, ".ts")),
  external: Object.keys(manifest.optionalDependencies ?? {}),
  format: "esm",
  dts: true,
  clean: true,
});
