import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import { launch, startServer } from "../../../test/support/queue.js";

const COMMAND = fileURLToPath(new URL("../../../dist/cli.js", import.meta.url));

export const start = (...args: string[]) => launch(onTestFinished, process.execPath, [COMMAND, ...args]);

export async function finish(...args: string[]) {
  const { exited, output } = start(...args);
  expect(await exited, output.stderr).toBe(0);
  return output;
}

/** A server with worker processes of one thread each. */
export async function startFleet(size: number) {
  const server = await startServer(onTestFinished);
  const workers = Array.from({ length: size }, () => start("worker", "--redis", server.url, "--workers", "1"));
  for (const worker of workers) await worker.prints("Serving");
  return { ...server, workers };
}
