export { type EndModels, type RerankedModel, type RerankOptions, reranked, withEnds } from "./reranked.js";
export { type TransformerOptions, transformerRanker } from "./transformer.js";
