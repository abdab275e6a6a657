export {
  baz,
  byFeature,
  type Heuristic,
  normalizedOneMonthReturn,
  oneMonthReturn,
  randomRanker,
} from "./heuristics.js";
export * from "./networks/index.js";
export * from "./trees.js";
