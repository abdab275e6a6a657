import type { ModelRecord, Restorers } from "@rankfolio/core";
import { networkRestorer } from "@rankfolio/ltr";
import { withEnds } from "./reranked.js";
import { transformer } from "./transformer.js";

interface RerankedRecord extends ModelRecord, Readonly<Record<"base" | "long" | "short", ModelRecord>> {
  readonly endLength: number;
}

/** Turns the record of any model of this package back into the model, through `restoreWith`. */
export const rerankerRestorers: Restorers = {
  transformerRanker: networkRestorer(transformer),
  reranked: ({ base, long, short, endLength }: RerankedRecord, restore) =>
    withEnds(restore(base), { long: restore(long), short: restore(short), endLength }),
};
