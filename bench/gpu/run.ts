// npm run bench:gpu -- [--device cuda|webgpu|cpu] [--json] [S M L XL StockFormer]
import { execFileSync } from "node:child_process";
import { Console } from "node:console";
import { parseArgs } from "node:util";
import { requireChoice } from "@rankfolio/core";
import { type Device, engineName } from "@rankfolio/nn";
import type { Timing } from "../harness.js";
import { encoderStep } from "../networks/encoder.js";
import { stockFormerUpdate } from "../networks/stockformer.js";
import { type Engine, raceStep } from "../networks/training-step.js";

/** Steps in a turn, on a card and on the CPU. */
const WORK = {
  S: { make: () => encoderStep("S"), steps: [500, 300] },
  M: { make: () => encoderStep("M"), steps: [500, 30] },
  L: { make: () => encoderStep("L"), steps: [200, 2] },
  XL: { make: () => encoderStep("XL"), steps: [10, 1] },
  StockFormer: { make: stockFormerUpdate, steps: [30, 1] },
} as const;
type Work = keyof typeof WORK;

const CONFORMANCE = ["packages/nn/test/conformance.full.ts", "test/model-conformance.full.ts"];

function requirePeers(python: string, onCard: boolean): void {
  const check = `import jax, torch${onCard ? "; jax.devices('gpu'); torch.cuda.init()" : ""}`;
  try {
    execFileSync(python, ["-c", check], { stdio: ["ignore", 2, 2] });
  } catch (cause) {
    throw new Error(`Set RANKFOLIO_PYTHON to a Python with PyTorch and JAX${onCard ? " built for CUDA" : ""}.`, {
      cause,
    });
  }
}

function checkConformance(device: Device): void {
  execFileSync(process.execPath, ["node_modules/vitest/vitest.mjs", "run", "--project", "full", ...CONFORMANCE], {
    cwd: new URL("../..", import.meta.url),
    env: { ...process.env, RANKFOLIO_DEVICES: device },
    stdio: ["ignore", 2, 2],
  });
}

try {
  const options = { device: { type: "string", default: "cuda" }, json: { type: "boolean" } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const device = values.device as Device;
  requireChoice("--device", device, ["cuda", "webgpu", "cpu"]);
  for (const name of positionals) requireChoice("The work", name, Object.keys(WORK));
  const onCard = device !== "cpu";
  const python = process.env.RANKFOLIO_PYTHON || "python3";
  const engine = await engineName({ device });
  requirePeers(python, onCard);
  // Naming the work is for tuning, where the whole suite would be in the way. The losses are still compared.
  if (positionals.length === 0) checkConformance(device);

  const engines: Engine[] = onCard ? ["PyTorch eager", "PyTorch CUDA graph", "JAX"] : ["PyTorch eager", "JAX"];
  const timings: Timing[] = [];
  for (const name of (positionals.length > 0 ? positionals : Object.keys(WORK)) as Work[]) {
    process.stderr.write(`Timing ${name} on ${engine}\n`);
    const { make, steps } = WORK[name];
    timings.push(
      ...(await raceStep(await make(), { python, device, engines, stepsPerTurn: steps[onCard ? 0 : 1], turns: 5 })),
    );
  }
  if (values.json) process.stdout.write(`${JSON.stringify({ engine, timings }, null, 2)}\n`);
  else new Console(process.stdout).table(timings.map((row) => ({ ...row, ratio: row.oursMs / row.peerMs })));
} catch (error) {
  process.stderr.write(`${error instanceof Error ? error.message : error}\n`);
  process.exitCode = 1;
}
