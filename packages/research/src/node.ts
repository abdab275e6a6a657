export { type OpenRunner, openRunner, type RunnerOptions, type TrialCounts } from "./trials/open.js";
export { startWorker, type TrialWorker, type WorkerEvent, type WorkerOptions } from "./trials/worker.js";
