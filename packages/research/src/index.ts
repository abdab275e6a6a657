export { type Block, type BlockOptions, testRows, walkForwardBlocks } from "./blocks.js";
export { type EnsembleModel, ensemble, ensembleRestorers } from "./ensemble.js";
export { type SearchOptions, type SearchResult, search } from "./search.js";
export { type Grid, type Settings, suggestSettings, type Trial } from "./tpe.js";
export { type TunedModel, type TunedOptions, tuned } from "./tuned.js";
export { type WalkForwardOptions, type WalkForwardResult, walkForward } from "./walk-forward.js";
