import { deriveSeed, type FittedRanker, type Ranker } from "@rankfolio/core";
import type { Panel } from "@rankfolio/data";
import { predictPanel } from "@rankfolio/features";
import { baz, byFeature, normalizedOneMonthReturn, oneMonthReturn, randomRanker } from "@rankfolio/ltr";
import { type RerankedModel, reranked, withEnds } from "@rankfolio/rerank-transformer";
import { type TunedModel, testRows, walkForward } from "@rankfolio/research";
import { costAware } from "./cost-aware.js";
import type { FeatureChoice } from "./inputs.js";
import type { RankPreset } from "./presets.js";
import { type Recipe, rankerFor } from "./recipes.js";
import type { Scored, Strategy, Study, Turn } from "./study.js";

/** Every strategy of `rankCurrencies`, in the order of its table. */
export const CATALOG = {
  random: { ...rule("raw", (seed) => randomRanker({ seed })), usesSeed: true },
  baz: rule("raw", baz),
  "1mr": rule("raw", oneMonthReturn),
  "1mr-norm": rule("raw", normalizedOneMonthReturn),
  mlp: trained(2, (preset) => preset.mlp),
  listnet: trained(2, (preset) => preset.listnet),
  lambdamart: trained(1, (preset) => preset.lambdamart),
  "listnet-reranked": rerankedOn("listnet"),
  "lambdamart-reranked": rerankedOn("lambdamart"),
  ridge: { ...trained(0.1, () => ({ model: "ridge" })), usesSeed: false },
  carry: rule("raw+carry", () => byFeature("carry")),
  "cost-aware": costAware,
} as const satisfies Record<string, Strategy>;

export type RankModelId = keyof typeof CATALOG;

export const RANK_MODELS = Object.keys(CATALOG) as readonly RankModelId[];

/** A rule has nothing to learn, so it needs no rows before the test. */
function rule(features: FeatureChoice, build: (seed: number) => FittedRanker): Strategy {
  return {
    features,
    usesSeed: false,
    effort: 0.05,
    async score({ inputs, rules, firstRow, runner }, { seed }): Promise<Scored> {
      const model = build(seed);
      const test = testRows(inputs.prices.times, { ...rules, firstRow });
      const none = { start: test.start, end: test.start };
      const predict = (): Promise<Panel> => predictPanel(model, inputs.features(features), { rows: test });
      const scores = await (runner?.gate ? runner.gate(predict) : predict());
      return { scores, blocks: [{ fit: none, validation: none, test, model }] };
    },
  };
}

function trained(effort: number, recipeOf: (preset: RankPreset) => Recipe): Strategy {
  return {
    features: "winsorized",
    usesSeed: true,
    effort,
    score(study, turn): Promise<Scored> {
      const recipe = recipeOf(study.preset);
      return walk(study, turn, (block) => searched(study, recipe, deriveSeed(turn.seed, recipe.model, block)));
    },
  };
}

function rerankedOn(base: "listnet" | "lambdamart"): Strategy {
  const borrows = (preset: RankPreset): boolean => preset.sharesRerankers && base !== "lambdamart";
  return {
    features: "winsorized",
    usesSeed: true,
    effort: 5,
    needs: (preset) => (borrows(preset) ? [base, "lambdamart-reranked"] : [base]),
    async score(study, turn): Promise<Scored> {
      const { preset, rules } = study;
      const bases = (await turn.scored(base)).blocks.map(({ model }) => model);
      if (borrows(preset)) {
        const { blocks } = await turn.scored("lambdamart-reranked");
        return walk(study, turn, (block) => ({
          fit: async () => withEnds(bases[block], (blocks[block].model as RerankedModel).ends),
        }));
      }
      return walk(study, turn, (block) => {
        const seed = deriveSeed(turn.seed, base, block);
        // The folds refit the settings that the search chose; they do not search again.
        const settled = (bases[block] as Partial<TunedModel>).ranker ?? searched(study, preset[base], seed);
        return reranked(settled, {
          fittedBase: bases[block],
          endLength: 2 * rules.k,
          long: searched(study, preset.long, deriveSeed(seed, "long")),
          short: searched(study, preset.short, deriveSeed(seed, "short")),
        });
      });
    },
  };
}

function searched({ preset, device, threads, runner }: Study, recipe: Recipe, seed: number): Ranker {
  return rankerFor(recipe, { seed, trials: preset.trials, device, threads, runner });
}

function walk(study: Study, { signal, onProgress }: Turn, ranker: (block: number) => Ranker): Promise<Scored> {
  const { inputs, labels, firstRow, rules, runner } = study;
  const { from, to } = rules;
  const features = inputs.features("winsorized");
  return walkForward({ features, labels, ranker, firstRow, from, to, gate: runner?.gate, signal, onProgress });
}
