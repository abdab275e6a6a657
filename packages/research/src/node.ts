export { type OpenRunner, openRunner, type RunnerOptions, type TrialCounts } from "./trials/open.js";
