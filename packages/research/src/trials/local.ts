import {
  moduleNamed,
  type Runner,
  type RunTrial,
  type TrialModules,
  type TrialRequest,
  type TrialTask,
} from "./trial.js";

/** Calls the modules directly, with no journal. It needs no files, so it works in a browser too. */
export function localRunner(modules: TrialModules): Runner {
  const byName = new Map(Object.entries(modules));
  return {
    concurrency: 1,
    withData:
      (data): RunTrial =>
      async <Result>(trial: TrialRequest, task: TrialTask = {}) =>
        (await moduleNamed(byName, trial.module)({ ...trial, data } as never, task)) as Result,
  };
}
