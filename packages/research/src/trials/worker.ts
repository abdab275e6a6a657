import type { ModuleFile } from "./modules.js";

export interface WorkerEvent {
  readonly kind: "data" | "started" | "finished" | "refused" | "disconnected" | "reconnected";
  readonly text: string;
}

export interface WorkerOptions {
  /** The URL of a Redis or Valkey server. */
  readonly redis: string;
  /** The only code that this worker runs. */
  readonly modules: readonly ModuleFile[];
  /** How many trials run at once, each on a thread. Default: one for each core. */
  readonly workers?: number;
  readonly checkpointFolder?: string;
  /** How long this worker may be silent before its trials go to another. Default 15. */
  readonly lockSeconds?: number;
  readonly onEvent?: (event: WorkerEvent) => void;
}

export interface TrialWorker {
  /** The server's URL without its user and password. */
  readonly address: string;
  readonly threads: number;
  readonly modules: readonly string[];
  close(): Promise<void>;
}

/** Takes trials from a server's queue until it is closed. It waits through any outage of the server. */
export async function startWorker(options: WorkerOptions): Promise<TrialWorker> {
  const { serveQueue } = await import("./queue/worker.js");
  return serveQueue(options);
}
