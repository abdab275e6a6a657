// npm run bench -- [--json] [names]
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import Table from "cli-table3";
import type { Benchmark, Timing } from "./harness.js";

const FOLDER = fileURLToPath(new URL(".", import.meta.url));
const SUFFIX = ".bench.ts";

/** The benchmarks, such as `trees/lambdamart-small`, that contain one of the names; all of them for no name. */
function chooseBenchmarks(names: readonly string[]): string[] {
  const all = readdirSync(FOLDER, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(SUFFIX))
    .map((file) => file.slice(0, -SUFFIX.length).replaceAll(sep, "/"))
    .sort();
  const unknown = names.find((name) => !all.some((benchmark) => benchmark.includes(name)));
  if (unknown) throw new Error(`No benchmark is named like ${unknown}. There are ${all.join(", ")}.`);
  return all.filter((benchmark) => names.length === 0 || names.some((name) => benchmark.includes(name)));
}

/** Each area has its own environment, since no one version of Python has all the peers on conda-forge. */
function installPeers(area: string): string {
  const list = join(FOLDER, "peers", `${area}.txt`);
  const prefix = join(FOLDER, "..", ".peers", `bench-${area}`);
  const receipt = join(prefix, "installed.txt");
  const wanted = readFileSync(list, "utf8");
  if (!existsSync(receipt) || readFileSync(receipt, "utf8") !== wanted) {
    rmSync(prefix, { recursive: true, force: true });
    const options = ["--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"];
    try {
      execFileSync("micromamba", ["create", ...options, "--file", list], { stdio: ["ignore", 2, 2] });
    } catch (cause) {
      throw new Error(
        "micromamba is missing or could not install the peers. " +
          `Install it, or set RANKFOLIO_PYTHON to a Python that has the packages in bench/peers/${area}.txt.`,
        { cause },
      );
    }
    writeFileSync(receipt, wanted);
  }
  return join(prefix, "bin", "python");
}

function tabulate(timings: readonly Timing[]): string {
  const table = new Table({
    head: ["Work", "Ours, ms", "Peer", "Peer, ms", "Ratio"],
    colAligns: ["left", "right", "left", "right", "right"],
    style: { head: [], border: [], compact: true },
  });
  for (const { name, oursMs, peer, peerMs } of timings) {
    table.push([name, oursMs.toFixed(2), peer, peerMs.toFixed(2), (oursMs / peerMs).toFixed(2)]);
  }
  return table.toString();
}

function fail(what: string, error: unknown): void {
  process.stderr.write(`${what}: ${error instanceof Error ? error.message : error}\n`);
  process.exitCode = 1;
}

try {
  const { values, positionals } = parseArgs({ options: { json: { type: "boolean" } }, allowPositionals: true });
  const chosen = chooseBenchmarks(positionals);
  const timings: Timing[] = [];
  for (const name of chosen) {
    process.stderr.write(`Running ${name}\n`);
    try {
      const python = process.env.RANKFOLIO_PYTHON || installPeers(name.split("/")[0]);
      const benchmark: Benchmark = (await import(pathToFileURL(join(FOLDER, name + SUFFIX)).href)).default;
      timings.push(...(await benchmark(python)));
    } catch (error) {
      fail(name, error);
    }
  }
  process.stdout.write(`${values.json ? JSON.stringify(timings, null, 2) : tabulate(timings)}\n`);
} catch (error) {
  fail("bench", error);
}
