import { type FittedRanker, type LabelledLists, predictFinite, type Ranker, recordOf } from "@rankfolio/core";
import { meanNdcg } from "@rankfolio/metrics";
import { search } from "./search.js";
import type { Grid, Settings, Trial } from "./tpe.js";

export interface TunedOptions<G extends Grid, Fitted extends FittedRanker> {
  readonly grid: G;
  readonly build: (settings: Settings<G>) => Ranker<Fitted>;
  readonly trials: number;
  readonly seed?: number;
  /** Judges a trial's scores for the validation lists; higher is better. Default: their mean NDCG. */
  readonly objective?: (scores: Float64Array, validation: LabelledLists) => number;
}

export interface TunedModel<G extends Grid = Grid, Fitted extends FittedRanker = FittedRanker> extends FittedRanker {
  readonly settings: Settings<G>;
  /** The winning recipe, to fit again without searching. */
  readonly ranker: Ranker<Fitted>;
  readonly model: Fitted;
  readonly trials: readonly Trial<G>[];
}

/** A ranker whose fit is a search: it keeps the model that does best on the validation lists. */
export function tuned<const G extends Grid, Fitted extends FittedRanker>(
  options: TunedOptions<G, Fitted>,
): Ranker<TunedModel<G, Fitted>> {
  const { grid, build, seed, objective = validationNdcg } = options;
  return {
    async fit(train, fitOptions = {}): Promise<TunedModel<G, Fitted>> {
      const { validation, ...task } = fitOptions;
      if (!validation) throw new RangeError("tuned: a search needs validation lists. Call fit(train, { validation }).");
      const { best, trials } = await search({
        ...task,
        grid,
        seed,
        trials: options.trials,
        async evaluate(settings, trialTask) {
          const model = await build(settings).fit(train, { ...trialTask, validation });
          return { score: objective(await predictFinite(model, validation), validation), value: model };
        },
      });
      const { settings, value: model } = best;
      return {
        settings,
        ranker: build(settings),
        model,
        trials,
        predict: (lists) => model.predict(lists),
        record: () => recordOf(model),
      };
    },
  };
}

function validationNdcg(scores: Float64Array, { grades, offsets }: LabelledLists): number {
  // With every grade at zero there is nothing to choose by, which is a tie and no divergence.
  return meanNdcg(scores, grades, offsets).mean || 0;
}
