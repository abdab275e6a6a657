// Prints what a whole command costs on a synthetic market: npx tsx bench/commands/scaling.ts rank|stockformer ASSETS DAYS [OPTIONS]
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { syntheticMarket } from "@rankfolio/data";
import { writeBars, writePanel } from "@rankfolio/data/node";
import { scratchFolder } from "../harness.js";

const COMMAND = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const REPORTER = new URL("usage.mjs", import.meta.url).href;

const [command, assets, days, ...options] = process.argv.slice(2);
const size = { assets: Number(assets), days: Number(days) };
const folder = scratchFolder();
const data = join(folder, "prices.csv");
const market = syntheticMarket({ seed: 1, signalStrength: 0.05, ...size });
await (command === "rank" ? writePanel(data, market.close) : writeBars(data, market));

const args = ["--import", REPORTER, COMMAND, command, "--data", data, "--out", join(folder, "out"), ...options];
const printed = execFileSync(process.execPath, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
const usage = JSON.parse(printed.trimEnd().split("\n").at(-1) as string);
console.log(JSON.stringify({ command, ...size, ...usage }));
