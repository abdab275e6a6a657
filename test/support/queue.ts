import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { type Defer, temporaryFolder } from "./folders.js";

const SCRIPT = fileURLToPath(new URL("../../scripts/valkey.sh", import.meta.url));

export const hasServer = spawnSync(SCRIPT, ["which"]).status === 0;
export const NO_SERVER = "needs Valkey or Redis: run scripts/valkey.sh install";

export async function until(isDone: () => unknown, what = String(isDone)): Promise<void> {
  const deadline = Date.now() + 120_000;
  while (!(await isDone())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}`);
    await sleep(20);
  }
}

export function launch(defer: Defer, program: string, args: readonly string[]) {
  const child: ChildProcess = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"] });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name]?.on("data", (text) => {
      output[name] += text;
    });
  }
  const exited = once(child, "close").then(([code]) => code as number | null);
  async function kill(signal: NodeJS.Signals = "SIGKILL"): Promise<void> {
    child.kill(signal);
    await exited;
  }
  async function prints(text: string): Promise<void> {
    const has = (): boolean => (output.stdout + output.stderr).includes(text);
    await until(() => has() || child.exitCode !== null, text);
    if (!has()) throw new Error(`${program} ended early: ${output.stdout}${output.stderr}`);
  }
  defer(() => kill());
  return { output, exited, kill, prints };
}

export async function freePort(): Promise<number> {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), "close");
  return port;
}

/** A server of the caller's own, with a password. After `kill`, `start` brings it back on the same port. */
export async function startServer(defer: Defer, ...options: string[]) {
  const [port, password] = [await freePort(), "opal-heron-41"];
  const args = ["--port", String(port), "--dir", temporaryFolder(defer), "--requirepass", password, ...options];
  let server: ReturnType<typeof launch>;
  async function start(): Promise<void> {
    server = launch(defer, SCRIPT, args);
    await server.prints("Ready to accept connections");
  }
  await start();
  return { url: `redis://:${password}@127.0.0.1:${port}`, password, start, kill: () => server.kill() };
}
