import { xgboostPairwise } from "@rankfolio/ltr";
import type { Recipe } from "./recipes.js";

/** The trained models of the currency paper. Plain data: copy one and change what you like. */
export interface RankPreset extends Readonly<Record<"mlp" | "listnet" | "lambdamart" | "long" | "short", Recipe>> {
  /** Trials in each search. Without it no search is run. */
  readonly trials?: number;
  /** One pair of re-rankers, trained on LambdaMART's lists, serves both base rankers. Otherwise each has its own. */
  readonly sharesRerankers: boolean;
}

const RATES = [1e-4, 1e-3, 1e-2, 1e-1];
const DROPOUTS = [0.2, 0.4, 0.6, 0.8];
const WIDE = [128, 256, 512, 1024];
const NARROW = [2, 4, 8, 16];
const PENALTIES = [1e-5, 1e-4, 1e-3, 1e-2, 1e-1];
const LIST_TRAINING = { dropout: DROPOUTS, learningRate: RATES, batchLists: [2, 4, 8, 16] };
const SMALL_TRAINING = { dropout: [0, 0.2, 0.4], learningRate: [3e-4, 1e-3, 3e-3, 1e-2] };

const smallReranker: Recipe = {
  model: "transformer",
  grid: { inputWidth: [4, 8, 16, 32], layers: [1, 2], ...SMALL_TRAINING },
};

const quick: RankPreset = {
  sharesRerankers: false,
  mlp: { model: "mlp", grid: { width: [16, 32, 64], ...SMALL_TRAINING } },
  listnet: { model: "listnet", grid: { width: [16, 32, 64], ...SMALL_TRAINING } },
  lambdamart: {
    model: "lambdamart",
    grid: { maxDepth: [2, 3, 4, 6], learningRate: [0.01, 0.03, 0.1], rounds: [25, 50, 100, 200] },
  },
  long: smallReranker,
  short: smallReranker,
};

const paper: RankPreset = {
  trials: 50,
  sharesRerankers: true,
  mlp: { model: "mlp", grid: { dropout: DROPOUTS, width: WIDE, learningRate: RATES, batchItems: [60, 120, 240, 480] } },
  listnet: { model: "listnet", grid: { width: WIDE, ...LIST_TRAINING } },
  lambdamart: {
    model: "lambdamart",
    settings: xgboostPairwise,
    grid: {
      learningRate: [1e-6, 1e-5, ...RATES, 1],
      rounds: [5, 10, 20, 40, 80, 160, 320],
      maxDepth: [2, 4, 6, 8, 10],
      l1: PENALTIES,
      l2: PENALTIES,
    },
  },
  long: { model: "transformer", grid: { inputWidth: NARROW, modelWidth: NARROW, layers: [1, 2, 3], ...LIST_TRAINING } },
  short: { model: "transformer", grid: { inputWidth: WIDE, modelWidth: WIDE, layers: [1, 2, 3], ...LIST_TRAINING } },
};

export const RANK_PRESETS: Readonly<Record<"quick" | "paper", RankPreset>> = { quick, paper };
