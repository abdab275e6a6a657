import type { Kernels, Workspace } from "./workspace.js";

interface Instance {
  readonly module: WebAssembly.Module;
  readonly imports: WebAssembly.Imports;
  readonly kernels: Kernels;
}

// The words of the board on which tasks are posted.
const UNCLAIMED = 0;
const UNFINISHED = 1;
const FAILED = 2;
const KERNEL = 3;
const ARGUMENTS = 4;
const BOARD_WORDS = 16;

/** Below this many feature values for each thread, starting one costs more than it saves. */
const VALUES_PER_THREAD = 500_000;
const MAX_DEFAULT_THREADS = 32;

// As text, the worker needs no file of its own, which every bundler would have to be told about.
const WORKER_SOURCE = `
const { module, imports, board, thread } = process.getBuiltinModule("node:worker_threads").workerData;
const kernels = Object.values(new WebAssembly.Instance(module, imports).exports);
for (;;) {
  const task = Atomics.sub(board, ${UNCLAIMED}, 1) - 1;
  if (task < 0) {
    Atomics.wait(board, ${UNCLAIMED}, task);
    continue;
  }
  try {
    kernels[board[${KERNEL}]](task, thread, ...board.subarray(${ARGUMENTS}));
  } catch {
    board[${FAILED}] = 1;
  }
  if (Atomics.sub(board, ${UNFINISHED}, 1) === 1) Atomics.notify(board, ${UNFINISHED});
}`;

/** A browser has one thread. So, by default, has a fit that already runs in a worker, beside other trials. */
export function threadCount(requested: number | undefined, featureValues: number): number {
  const workers = globalThis.process?.getBuiltinModule?.("node:worker_threads");
  if (!workers) return 1;
  const cores = workers.isMainThread ? process.getBuiltinModule("node:os").availableParallelism() : 1;
  return requested ?? Math.min(cores, MAX_DEFAULT_THREADS, Math.ceil(featureValues / VALUES_PER_THREAD));
}

/** The calling thread takes tasks too, so it never waits for a worker to start. */
export function startTeam({ module, imports, kernels }: Instance, threads: number): Pick<Workspace, "run" | "close"> {
  if (threads === 1) {
    return {
      run(kernel, tasks, ...args): void {
        for (let task = 0; task < tasks; task++) kernels[kernel](task, 0, ...args);
      },
      async close(): Promise<void> {},
    };
  }
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  const board = new Int32Array(new SharedArrayBuffer(4 * BOARD_WORDS));
  let startFailure: Error | undefined;
  const workers = Array.from({ length: threads - 1 }, (_, index) => {
    const workerData = { module, imports, board, thread: index + 1 };
    return new Worker(WORKER_SOURCE, { eval: true, execArgv: [], workerData }).on("error", (error) => {
      startFailure = error;
    });
  });
  const names = Object.keys(kernels);
  const claim = (): number => Atomics.sub(board, UNCLAIMED, 1) - 1;
  const unfinished = (): number => Atomics.load(board, UNFINISHED);

  return {
    run(kernel, tasks, ...args): void {
      board.set([names.indexOf(kernel), ...args], KERNEL);
      Atomics.store(board, UNFINISHED, tasks);
      Atomics.store(board, UNCLAIMED, tasks);
      Atomics.notify(board, UNCLAIMED, tasks - 1);
      for (let task = claim(); task >= 0; task = claim()) {
        kernels[kernel](task, 0, ...args);
        Atomics.sub(board, UNFINISHED, 1);
      }
      for (let left = unfinished(); left > 0; left = unfinished()) Atomics.wait(board, UNFINISHED, left);
      if (board[FAILED] || startFailure) throw new Error(`A thread failed in ${kernel}.`, { cause: startFailure });
    },
    async close(): Promise<void> {
      await Promise.all(workers.map((worker) => worker.terminate()));
    },
  };
}
