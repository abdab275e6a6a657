export { meanAttention } from "./attention.js";
export { type EndModels, type RerankedModel, type RerankOptions, reranked, withEnds } from "./reranked.js";
export { rerankerRestorers } from "./restorers.js";
export { type TransformerOptions, transformerRanker } from "./transformer.js";
