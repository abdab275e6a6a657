/** How far a piece of work has come. */
export interface Progress {
  /** From 0 to 1. */
  readonly fraction: number;
  /** What is running now, for display. */
  readonly stage: string;
}

/** What all long work accepts. */
export interface TaskOptions {
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

/** Options for the part of `task` that lies between two fractions of it. `name` prefixes the part's stages. */
export function subtask(task: TaskOptions, from: number, to: number, name?: string): TaskOptions {
  const { signal, onProgress } = task;
  if (!onProgress) return { signal };
  return {
    signal,
    onProgress: ({ fraction, stage }) =>
      onProgress({ fraction: from + fraction * (to - from), stage: name ? `${name}: ${stage}` : stage }),
  };
}

/** Reports progress, and throws if the task was aborted. */
export async function reportProgress(task: TaskOptions, fraction: number, stage: string): Promise<void> {
  task.onProgress?.({ fraction, stage });
  if (!task.signal) return;
  // Timers and signal handlers can only abort the task while the event loop has a turn.
  await new Promise((resolve) => setTimeout(resolve));
  task.signal.throwIfAborted();
}

/** Options for parts of `task` that may run at the same time, each counting by its weight. */
export function parallelTasks(
  task: TaskOptions,
  parts: readonly { readonly name: string; readonly weight?: number }[],
): TaskOptions[] {
  const { signal, onProgress } = task;
  const total = parts.reduce((sum, { weight = 1 }) => sum + weight, 0);
  let done = 0;
  return parts.map(({ name, weight = 1 }) => {
    if (!onProgress) return { signal };
    let reached = 0;
    return {
      signal,
      onProgress: ({ fraction, stage }) => {
        done += weight * (fraction - reached);
        reached = fraction;
        onProgress({ fraction: Math.min(1, done / total), stage: `${name}: ${stage}` });
      },
    };
  });
}
