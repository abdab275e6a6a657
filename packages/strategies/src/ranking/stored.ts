import { type ModelRecord, recordOf } from "@rankfolio/core";
import { type Panel, type Quote, sliceRows } from "@rankfolio/data";
import { CATALOG, type RankModelId } from "./catalog.js";
import type { FeatureChoice } from "./inputs.js";
import type { RankMarket } from "./market.js";
import type { RankResult } from "./rank.js";
import type { TradingRules } from "./trading.js";

/** A ranking strategy's latest model, with all that it needs to go on trading. Plain data. */
export interface RankingRecord extends ModelRecord {
  readonly kind: "ranking";
  readonly id: string;
  readonly features: FeatureChoice;
  readonly model: ModelRecord;
  /** The first decision of that model. It learned from earlier rows. */
  readonly liveFrom: string;
  readonly rules: TradingRules;
  readonly quote?: Quote;
  /** The state of the features, the leverage and the smoothing all follow from these two by replay. */
  readonly history: RankMarket;
  /** The earlier models' scores, on the rows before `liveFrom`. */
  readonly earlierScores: Panel;
}

/** The latest model of one strategy, from its first seed: to pick a seed by its result would overstate it. */
export function rankingRecord({ strategies, study, settings }: RankResult, id: RankModelId): RankingRecord {
  const run = strategies[id]?.runs[0];
  if (!run) throw new RangeError(`The result has no strategy ${id}, only ${Object.keys(strategies).join(", ")}.`);
  const { prices, carry, delistings, periodsPerYear } = study.inputs;
  const { features } = CATALOG[id];
  const { model, test } = run.blocks[run.blocks.length - 1];
  const known = { start: 0, end: test.end };
  const lastTime = prices.times[test.end - 1];
  return {
    kind: "ranking",
    id,
    features,
    model: recordOf(model),
    liveFrom: prices.times[test.start],
    rules: { ...study.rules, to: undefined, smoothing: run.smoothing },
    quote: settings.quote,
    history: {
      prices: sliceRows(prices, known),
      carry: carry && features.endsWith("carry") ? sliceRows(carry, known) : undefined,
      delistings: delistings?.filter(({ time }) => time <= lastTime),
      periodsPerYear,
    },
    earlierScores: sliceRows(run.scores, { start: 0, end: test.start }),
  };
}
