export {
  baz,
  byFeature,
  type Heuristic,
  normalizedOneMonthReturn,
  oneMonthReturn,
  randomRanker,
} from "./heuristics.js";
export * from "./networks/index.js";
export { rankerRestorers } from "./restorers.js";
export { type FittedRidge, type RidgeOptions, type RidgeParameters, ridge } from "./ridge.js";
export * from "./trees.js";
