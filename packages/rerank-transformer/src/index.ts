export { type EndModels, type RerankedModel, type RerankOptions, reranked, withEnds } from "./reranked.js";
export * from "./transformer.js";
