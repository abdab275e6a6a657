export type { FeatureImportance } from "./trees/importance.js";
export { type FittedLambdaMart, lambdaMart } from "./trees/lambdamart.js";
export { type LambdaMartOptions, xgboostPairwise } from "./trees/options.js";
export type { Leaf, Split, TreeNode } from "./trees/tree.js";
