import { mkdir } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { pack, requireInteger, type TaskOptions, unpack } from "@rankfolio/core";
import { hashPacked } from "@rankfolio/core/node";
import { createGate, withStop } from "../concurrently.js";
import { type Backend, type Execute, type Job, type Outcome, resultOf, runJob } from "./job.js";
import { readOutcome, writeOutcome } from "./journal.js";
import { codeHashes, loadModules, type ModuleFile, urlOf } from "./modules.js";
import { MAX_THREADS, threadBackend } from "./threads.js";
import { moduleNamed, type Runner, RunnerError, type TrialModule, type TrialRequest } from "./trial.js";

export interface RunnerOptions {
  /** The only code that trials can name. */
  readonly modules: readonly ModuleFile[];
  /**
   * Threads, or 0 to run on this one. Default: one for each core. With `redis`: how many threads the workers have
   * between them, which decides how far ahead data is prepared. Default 16.
   */
  readonly workers?: number;
  /** The URL of a Redis or Valkey server. Trials then run on its workers, and none here. */
  readonly redis?: string;
  /** How long the server may be silent before trials fail. Default 30. */
  readonly outageSeconds?: number;
  /** A folder that keeps each finished trial, and answers for it from then on. */
  readonly journal?: string;
  /** Handed to the modules that run on this machine. */
  readonly checkpointFolder?: string;
}

export interface TrialCounts {
  /** Trials that ended in this run. */
  readonly ran: number;
  /** Trials that the journal answered. */
  readonly resumed: number;
  /** Of both kinds, those that threw or diverged. */
  readonly failed: number;
}

export interface OpenRunner extends Runner {
  readonly counts: TrialCounts;
  /** Stops what is still running, and ends the threads or the connection. */
  close(): Promise<void>;
}

const QUEUE_CONCURRENCY = 16;

/** A runner on threads, on a queue or in this process. A trial's result is the same on each. */
export async function openRunner(options: RunnerOptions): Promise<OpenRunner> {
  const { redis, outageSeconds = 30, journal, checkpointFolder } = options;
  const { workers = redis === undefined ? availableParallelism() : QUEUE_CONCURRENCY } = options;
  requireInteger("outageSeconds", outageSeconds, 1);
  requireInteger("workers", workers, redis === undefined ? 0 : 1, MAX_THREADS);
  const urls = options.modules.map(urlOf);
  const modules = await loadModules(urls);
  const hashes = await codeHashes(urls);
  if (journal !== undefined) await mkdir(journal, { recursive: true });
  const backend =
    redis !== undefined
      ? await (await import("./queue/coordinator.js")).queueBackend(redis, outageSeconds)
      : workers === 0
        ? directBackend(modules, checkpointFolder)
        : threadBackend(workers, { urls, checkpointFolder });
  const counts = { ran: 0, resumed: 0, failed: 0 };
  const running = new Set<(reason: unknown) => void>();
  let closed: RunnerError | undefined;

  async function outcomeOf(job: Job, execute: Execute, task: TaskOptions): Promise<Outcome> {
    const earlier = journal === undefined ? undefined : await readOutcome(journal, job).catch(journalError);
    if (earlier) {
      counts.resumed++;
      return earlier;
    }
    if (closed) throw closed;
    const stoppable = withStop(task);
    let outcome!: Outcome;
    running.add(stoppable.stop);
    await execute(job, stoppable, async (packed) => {
      outcome = unpack(packed) as Outcome;
      if ("error" in outcome) stoppable.signal.throwIfAborted();
      if (journal !== undefined) await writeOutcome(journal, job, outcome).catch(journalError);
    }).finally(() => running.delete(stoppable.stop));
    counts.ran++;
    return outcome;
  }

  return {
    concurrency: Math.max(1, workers),
    // Twice the workers, so that data is ready for each while this thread scores or prepares more.
    gate: workers === 0 ? undefined : createGate(2 * workers),
    counts,
    withData(data) {
      const packed = pack(data);
      const dataHash = hashPacked(packed);
      const execute = backend.withData(packed);
      return async <Result>({ module, settings, fold, seed }: TrialRequest, task: TaskOptions = {}) => {
        task.signal?.throwIfAborted();
        const codeHash = moduleNamed(hashes, module);
        const job = unpack(pack({ module, settings, fold, seed, codeHash, dataHash })) as Job;
        const outcome = await outcomeOf(job, execute, task);
        if ("error" in outcome) counts.failed++;
        return resultOf(outcome) as Result;
      };
    },
    async close(): Promise<void> {
      closed = new RunnerError("The runner is closed.");
      for (const stop of running) stop(closed);
      await backend.close();
    },
  };
}

function directBackend(modules: ReadonlyMap<string, TrialModule>, checkpointFolder?: string): Backend {
  return {
    withData(packed) {
      const data = unpack(packed);
      return async (job, { signal, onProgress }, keep) =>
        keep(await runJob(modules, job, data, { signal, onProgress, checkpointFolder }));
    },
    close: async () => {},
  };
}

function journalError(cause: Error): never {
  throw new RunnerError(`The journal cannot be used: ${cause.message}`, { cause });
}
