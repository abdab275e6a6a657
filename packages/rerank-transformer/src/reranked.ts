import {
  deriveSeed,
  type FittedRanker,
  type Lists,
  listCount,
  predictFinite,
  type Ranker,
  recordOf,
  requireChoice,
  requireInteger,
  selectItems,
  subtask,
} from "@rankfolio/core";
import { type Ends, findEnds, labelledEnd, mergeEnds, type Side, sortEnd } from "./ends.js";
import { outOfFoldScores } from "./out-of-fold.js";
import { transformerRanker } from "./transformer.js";

export interface RerankOptions {
  /** Orders the base ranker's best items, which it gets best first. Default: a small `transformerRanker`. */
  readonly long?: Ranker;
  /** Orders its worst, which it gets worst first, with the labels turned over. Default: likewise. */
  readonly short?: Ranker;
  /** How many items at each end are re-ranked. Default 6. */
  readonly endLength?: number;
  /**
   * Which lists the re-rankers learn from. A ranker's lists for its own training days ("in-sample") are far better
   * than those it will give later, so the default is "out-of-fold".
   */
  readonly trainOn?: "out-of-fold" | "in-sample";
  /** Default 3. */
  readonly folds?: number;
  /** The base ranker already fitted on the same training lists, to save fitting it again. */
  readonly fittedBase?: FittedRanker;
  /** Seeds the default re-rankers. */
  readonly seed?: number;
}

/** A fitted pair of re-rankers. */
export interface EndModels extends Readonly<Record<Side, FittedRanker>> {
  readonly endLength: number;
}

export interface RerankedModel extends FittedRanker {
  readonly base: FittedRanker;
  readonly ends: EndModels;
}

/** Any ranker, with both ends of each of its lists re-ordered by models that see the whole end at once. */
export function reranked(base: Ranker, options: RerankOptions = {}): Ranker<RerankedModel> {
  const { endLength = 6, trainOn = "out-of-fold", folds = 3, fittedBase, seed = 0 } = options;
  requireInteger("reranked: endLength", endLength, 2);
  requireInteger("reranked: folds", folds, 2);
  requireInteger("reranked: seed", seed, 0);
  requireChoice("reranked: trainOn", trainOn, ["out-of-fold", "in-sample"]);
  return {
    async fit(train, fitOptions = {}): Promise<RerankedModel> {
      const { validation } = fitOptions;
      const model = fittedBase ?? (await base.fit(train, { ...subtask(fitOptions, 0, 0.1, "base"), validation }));
      const trainScores =
        trainOn === "in-sample"
          ? await predictFinite(model, train)
          : await outOfFoldScores(base, train, { ...subtask(fitOptions, 0.1, 0.3), validation, folds });
      const trainEnds = findEnds(train, trainScores, endLength);
      const validationEnds = validation && findEnds(validation, await predictFinite(model, validation), endLength);

      const fitEnd = (side: Side, from: number, to: number): Promise<FittedRanker> =>
        (options[side] ?? transformerRanker({ seed: deriveSeed(seed, side) })).fit(
          labelledEnd(train, trainEnds, side),
          {
            ...subtask(fitOptions, from, to, side),
            validation: validation && validationEnds && labelledEnd(validation, validationEnds, side),
          },
        );
      const long = await fitEnd("long", 0.3, 0.65);
      const short = await fitEnd("short", 0.65, 1);
      return withEnds(model, { long, short, endLength });
    },
  };
}

/** Puts a fitted pair of re-rankers on any fitted ranker. Its scores are ranks within each list, from 1 (worst). */
export function withEnds(base: FittedRanker, ends: EndModels): RerankedModel {
  async function rerank(lists: Lists, side: Side, end: Ends[Side]): Promise<Ends[Side]> {
    const endLists = selectItems(lists, (list) => end[list]);
    return listCount(endLists) === 0 ? end : sortEnd(end, await predictFinite(ends[side], endLists));
  }
  return {
    base,
    ends,
    record: () => ({
      kind: "reranked",
      base: recordOf(base),
      long: recordOf(ends.long),
      short: recordOf(ends.short),
      endLength: ends.endLength,
    }),
    async predict(lists): Promise<Float64Array> {
      const scores = await predictFinite(base, lists);
      const { long, short } = findEnds(lists, scores, ends.endLength);
      return mergeEnds(lists, scores, {
        long: await rerank(lists, "long", long),
        short: await rerank(lists, "short", short),
      });
    },
  };
}
