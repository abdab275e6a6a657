export type { Answer } from "./answers.js";
export { type Audit, type AuditOptions, type AuditSummary, audit } from "./audit.js";
export { type Diagnostics, shuffleImportance, type TrainingCurve } from "./diagnostics.js";
export type { PairedTest } from "./field.js";
export type { Probe } from "./futures.js";
export {
  findLookAhead,
  type Leak,
  type LookAhead,
  type LookAheadOptions,
  type Pipeline,
  type PipelineRun,
} from "./look-ahead.js";
export { PROTOCOLS, type Protocol, type TestedRun } from "./runs.js";
export type { Stage, Stages } from "./stages.js";
export { findStalePrices, type StalePrice } from "./stale.js";
export type { StrategyFindings } from "./strategy.js";
export type { Verdict } from "./verdict.js";
