import { existsSync } from "node:fs";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { ENTRY_POINTS } from "../../scripts/entry-points.js";
import { emptyFolder, emptyProject, PNPM, run, snapshot } from "./support.js";

const SKIP_DOWNLOAD = { ONNXRUNTIME_NODE_INSTALL: "skip" };
const tool = (name: string) => resolve("node_modules/.bin", name);
let source: string;
let tarballs: string;
const tarballOf = (name: string) => join(tarballs, `${name.replace("@", "").replace("/", "-")}-${version}.tgz`);
let version: string;

beforeAll(async () => {
  [source, tarballs] = [await snapshot(), await emptyFolder()];
  ({ version } = JSON.parse(await readFile("package.json", "utf8")));
  await run(source, [...PNPM, "install", "--frozen-lockfile", "--ignore-scripts"]);
  await run(source, ["npm", "pack", "--pack-destination", tarballs]);
}, 900_000);

/** Trains a network and trees on two threads, from the embedded data. */
async function expectMainJob(project: string, engine: RegExp) {
  const flags = ["--models", "mlp,lambdamart", "--from", "2022-01-01", "--workers", "2", "--out", "out", "--json"];
  const result = JSON.parse(await run(project, ["npx", "--no", "--", "rankfolio", "rank", ...flags]));
  expect(result.engine).toMatch(engine);
  for (const id of ["mlp", "lambdamart"]) expect(result.strategies[id].published.volatility).toBeCloseTo(0.15, 1);
  expect(existsSync(join(project, "out/report.html"))).toBe(true);
}

describe("the root package, from its tarball with npm", () => {
  let project: string;
  beforeAll(async () => {
    project = await emptyProject();
    await run(project, ["npm", "install", tarballOf("rankfolio")], SKIP_DOWNLOAD);
  });

  test("runs the main job", () => expectMainJob(project, /onnxruntime-node/));

  test("gives the same exports to import and to require", async () => {
    const script = `for (const entry of ${JSON.stringify(ENTRY_POINTS)}) {
      const required = Object.keys(require("rankfolio/" + entry));
      import("rankfolio/" + entry).then((imported) => console.log(required.length > 0 && String(required) === String(Object.keys(imported))));
    }`;
    expect(await run(project, ["node", "-e", script])).toBe("true\n".repeat(ENTRY_POINTS.length));
  });

  test("has types for both", async () => {
    const imports = ENTRY_POINTS.map((entry, index) => `export * as entry${index} from "rankfolio/${entry}";`);
    const use = ['import { sharpe } from "rankfolio/metrics";', "// @ts-expect-error", "sharpe([0.1]);"];
    for (const file of ["a.mts", "b.cts"]) await writeFile(join(project, file), [...imports, ...use].join("\n"));
    const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext"];
    expect(await run(project, [tool("tsc"), ...flags, "a.mts", "b.cts"])).toBe("");
  });

  test.each([
    ["metrics", /node_modules\/(?!rankfolio)/],
    ...["data", "features", "backtest", "ltr/trees"].map((entry) => [entry, /tensorflow|onnxruntime|koffi/] as const),
    ["research/node", /bullmq|ioredis/],
  ])("importing %s loads nothing like %s", async (entry, unwanted) => {
    const hook =
      "import{writeSync}from'node:fs';export function load(url,c,next){writeSync(1,url+' ');return next(url,c)}";
    const script = `(await import("node:module")).register(${JSON.stringify(`data:text/javascript,${hook}`)});
      await import("rankfolio/${entry}");`;
    const loaded = await run(project, ["node", "--input-type=module", "-e", script]);
    expect(loaded).toContain(`dist/${entry}.js`);
    expect(loaded).not.toMatch(unwanted);
  });
});

test("the root package installs from git with npm and no settings", async () => {
  const project = await emptyProject();
  await run(project, ["npm", "install", `git+file://${source}`]);
  await expectMainJob(project, /onnxruntime/);
});

test("the root package installs from its tarball with pnpm", async () => {
  const project = await emptyProject();
  await run(project, [...PNPM, "add", "--ignore-scripts", tarballOf("rankfolio")]);
  await expectMainJob(project, /onnxruntime-node/);
});

test("publint and are-the-types-wrong find nothing", async () => {
  expect(await run(source, [tool("publint"), "run", "--strict", tarballOf("rankfolio")])).toContain("All good");
  expect(await run(source, [tool("attw"), "--profile", "esm-only", tarballOf("rankfolio")])).toContain(
    "rankfolio/metrics",
  );
});

describe("each package", async () => {
  const manifestOf = async (name: string) =>
    JSON.parse(await readFile(`packages/${name.replace("@rankfolio/", "")}/package.json`, "utf8"));

  async function withDependencies(name: string) {
    const names = new Set([name]);
    for (const next of names) {
      const { dependencies = {} } = await manifestOf(next);
      for (const dependency of Object.keys(dependencies))
        if (dependency.startsWith("@rankfolio/")) names.add(dependency);
    }
    return [...names];
  }

  beforeAll(async () => {
    await run(source, [...PNPM, "exec", "turbo", "run", "build", "--concurrency", "2"], {
      TURBO_TELEMETRY_DISABLED: "1",
    });
    await run(source, [...PNPM, "--filter", "@rankfolio/*", "pack", "--pack-destination", tarballs]);
  }, 1_800_000);

  test.each(await readdir("packages"))("%s installs and loads with its own dependencies alone", async (folder) => {
    const { name, exports = {} } = await manifestOf(folder);
    const project = await emptyProject();
    // Without hoisting, an import that a package does not declare cannot be found by luck.
    const overrides = Object.fromEntries((await withDependencies(name)).map((one) => [one, `file:${tarballOf(one)}`]));
    await writeFile(join(project, "pnpm-workspace.yaml"), JSON.stringify({ hoist: false, overrides }));
    await run(project, [...PNPM, "add", "--ignore-scripts", tarballOf(name)]);
    for (const entry of Object.keys(exports)) {
      const count = await run(project, ["node", "-p", `Object.keys(require("${name}${entry.slice(1)}")).length`]);
      expect(Number(count)).toBeGreaterThan(0);
    }
    if (folder === "cli") await expectMainJob(project, /onnxruntime-node/);
    expect(await run(source, [tool("publint"), "run", "--strict", tarballOf(name)])).toContain("All good");
  });
});
