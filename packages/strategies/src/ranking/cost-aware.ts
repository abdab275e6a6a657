import { ACCRUAL_DAYS_PER_YEAR } from "@rankfolio/backtest";
import { deriveSeed, type Ranker, subtask, sum } from "@rankfolio/core";
import { DAY_MS, epochMs, mapRows, type Panel, rowOf, sliceRows } from "@rankfolio/data";
import { gradedLabels, predictPanel, settleDelistings } from "@rankfolio/features";
import { ensemble, type WalkForwardResult, walkForward } from "@rankfolio/research";
import type { RankMarket } from "./market.js";
import { type Recipe, rankerFor } from "./recipes.js";
import type { Scored, Strategy, Study } from "./study.js";
import { tradeScores } from "./trading.js";

const FEATURES = "winsorized+carry";
const HORIZON_BARS = 10;
const HALF_LIVES = [2, 5, 10, 20, 40];
const VALIDATION_FRACTION = 0.3;
const TREES: Recipe = { model: "lambdamart", settings: { maxDepth: 2 } };
const MEMBERS: readonly Recipe[] = [TREES, TREES, { model: "ridge" }];

/**
 * A ranker that trades slowly enough to pay its costs. It learns returns over ten bars, bought a bar late and with
 * carry, from all earlier rows. The smoothing of its ranks is the one that did best on held-out rows after costs.
 */
export const costAware: Strategy = {
  features: FEATURES,
  usesSeed: true,
  effort: 3,
  async score(study, turn): Promise<Scored> {
    const { inputs, firstRow, rules, device, threads, runner } = study;
    const { volatility, delistings } = inputs;
    const ranker = (block: number): Ranker =>
      ensemble(
        MEMBERS.map((recipe, member) =>
          rankerFor(recipe, { seed: deriveSeed(turn.seed, block, member), device, threads, runner }),
        ),
      );
    const plan = {
      features: inputs.features(FEATURES),
      labels: gradedLabels(withCarry(inputs), { horizonBars: HORIZON_BARS, delayBars: 1, volatility, delistings }),
      ranker,
      gate: runner?.gate,
      firstRow,
      from: rules.from,
      to: rules.to,
      trainYears: "all" as const,
    };
    const rehearsal = await walkForward({ ...plan, ...subtask(turn, 0, 0.4), validationFraction: VALIDATION_FRACTION });
    const smoothing = [];
    for (const block of rehearsal.blocks) {
      smoothing.push({ from: inputs.prices.times[block.test.start], halfLifeBars: await bestHalfLife(study, block) });
    }
    return { ...(await walkForward({ ...plan, ...subtask(turn, 0.4, 1), validationFraction: 0 })), smoothing };
  },
};

async function bestHalfLife(
  { inputs, rules }: Study,
  { model, validation }: WalkForwardResult["blocks"][number],
): Promise<number> {
  const known = (panel: Panel): Panel => sliceRows(panel, { start: 0, end: validation.end + 1 });
  const market = { ...inputs, prices: known(inputs.prices), carry: inputs.carry && known(inputs.carry) };
  const scores = known(await predictPanel(model, inputs.features(FEATURES), { rows: validation }));
  const [from, to] = [validation.start, validation.end - 1].map((row) => scores.times[row]);
  // Every candidate is scaled to the same volatility, so the sum of returns ranks them as Sharpe ratios would.
  const gains = HALF_LIVES.map((halfLifeBars) =>
    sum(tradeScores(market, scores, { ...rules, from, to, smoothing: [{ from, halfLifeBars }] }, "tradable").returns),
  );
  return HALF_LIVES[gains.lastIndexOf(Math.max(...gains))];
}

/** Prices with the interest that a holder has earned so far. */
function withCarry({ prices, carry, delistings }: RankMarket): Panel {
  if (!carry) return prices;
  const growth = new Float64Array(prices.symbols.length).fill(1);
  // A price that was filled in after a delisting would grow, and pass for a new listing.
  return mapRows(settleDelistings(prices, delistings).prices, (values, row) => {
    if (row === 0) return values;
    const years = (epochMs(prices.times[row]) - epochMs(prices.times[row - 1])) / DAY_MS / ACCRUAL_DAYS_PER_YEAR;
    rowOf(carry, row - 1).forEach((rate, column) => {
      growth[column] *= 1 + rate * years;
    });
    return values.map((price, column) => price * growth[column]);
  });
}
