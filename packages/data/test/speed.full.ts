import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createRandom } from "@rankfolio/core";
import { readBars } from "@rankfolio/data/node";
import { expect, onTestFinished, test } from "vitest";

const python = process.env.RANKFOLIO_PYTHON;
const ROUNDS = 5;
const PANDAS = `
import json, sys, time
import pandas as pd
start = time.process_time()
frame = pd.read_csv(sys.argv[1], parse_dates=["date"])
read = time.process_time()
wide = frame.pivot(index="date", columns="symbol")
end = time.process_time()
print(json.dumps({"readMs": 1e3 * (read - start), "pivotedMs": 1e3 * (end - start), "sum": float(wide["close"].sum().sum())}))
`;

function millionRows(symbols) {
  const random = createRandom(1);
  const [stepMs, length] = symbols > 1 ? [86_400_000, 10] : [60_000, 19];
  const times = Array.from({ length: 1e6 / symbols }, (_, row) =>
    new Date(Date.UTC(2010, 0, 1) + row * stepMs).toISOString().slice(0, length).replace("T", " "),
  );
  const lines = ["date,symbol,open,high,low,close,volume"];
  for (let symbol = 0; symbol < symbols; symbol++) {
    for (const time of times) {
      const price = 20 + 100 * random.uniform();
      const prices = [price, 1.02 * price, 0.98 * price, 1.01 * price].map((value) => value.toFixed(4));
      lines.push(`${time},S${symbol},${prices.join()},${Math.floor(1e7 * random.uniform())}`);
    }
  }
  return `${lines.join("\n")}\n`;
}

// Prints CPU time and asserts only the values, since other work may share the cores.
test.skipIf(!python).each([400, 1])("a million rows of %i symbols, beside pandas", async (symbols) => {
  const folder = mkdtempSync(join(tmpdir(), "rankfolio-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "bars.csv");
  writeFileSync(path, millionRows(symbols));
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const peer = JSON.parse(execFileSync(python, ["-c", PANDAS, path], { encoding: "utf8" }));
    const start = process.cpuUsage();
    const { bars } = await readBars(path);
    const { user, system } = process.cpuUsage(start);
    expect(bars.close.values.reduce((sum, close) => sum + close) / peer.sum).toBeCloseTo(1, 10);
    rounds.push({ ...peer, oursMs: (user + system) / 1000 });
  }
  const median = (key) => Math.round(rounds.map((round) => round[key]).sort((a, b) => a - b)[ROUNDS >> 1]);
  console.log(
    `${symbols} symbols, CPU ms: readBars ${median("oursMs")}, read_csv ${median("readMs")}, with pivot ${median("pivotedMs")}`,
  );
});
