import { requireChoice, requireInteger } from "@rankfolio/core";
import { tf } from "../tf.js";
import { checked } from "./checked-executor.js";
import { EagerExecutor } from "./eager-executor.js";
import { DEVICES, type ExecutionOptions, type Executor, type ExecutorOptions } from "./executor.js";
import { GraphExecutor } from "./graph-executor.js";
import { cpuRunner, cudaRunner, webGpuRunner } from "./runners.js";

/** Opens an executor on a device. Release it when done, or use `withExecutor`. */
export async function createExecutor(options: ExecutorOptions = {}): Promise<Executor> {
  const { device = "cpu", threads = 1 } = options;
  requireChoice("device", device, DEVICES);
  requireInteger("threads", threads, 1);
  if (options.seed !== undefined) requireInteger("seed", options.seed, 0);
  if (device === "tfjs") return openEager(options);
  if (device === "cpu") return new GraphExecutor(await cpuRunner(threads), options);
  // Neither has been run on a real card, so each has to prove itself on every program.
  const executor = new GraphExecutor(device === "cuda" ? await cudaRunner() : await webGpuRunner(), options);
  return checked(executor, (weights) => createExecutor({ threads, weights }));
}

async function openEager(options: ExecutorOptions): Promise<Executor> {
  if (tf.engine().backendNames().length === 0) {
    throw new Error('The device "tfjs" needs a backend. Install and import one, such as @tensorflow/tfjs-backend-cpu.');
  }
  await tf.ready();
  return new EagerExecutor(options);
}

/** Runs `work` with an executor, and releases it however that ends. */
export async function withExecutor<T>(options: ExecutorOptions, work: (executor: Executor) => Promise<T>): Promise<T> {
  const executor = await createExecutor(options);
  try {
    return await work(executor);
  } finally {
    await executor.release();
  }
}

/** What would do the arithmetic. Throws if the device is missing. */
export function engineName(options: ExecutionOptions = {}): Promise<string> {
  return withExecutor(options, async ({ engine }) => engine);
}
