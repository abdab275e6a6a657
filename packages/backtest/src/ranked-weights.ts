import {
  averageRanks,
  requireChoice,
  requireInteger,
  requireNumber,
  requirePositive,
  sortByValue,
} from "@rankfolio/core";
import { mapRows, type Panel, requireSameAxes } from "@rankfolio/data";
import { splitByGroup } from "@rankfolio/features";
import { columnsBySymbol } from "./orders.js";

/**
 * What every rule from scores to weights takes. Each gives a gross exposure of 1, and leaves a row with no score as
 * NaN, which a backtest reads as no decision.
 */
export interface RuleOptions {
  /** Default "both": as much long as short. */
  readonly side?: "both" | "long" | "short";
  /** Applies the rule inside each group, with capital in proportion to its scored assets. */
  readonly groups?: Panel;
}

export interface TopBottomOptions extends RuleOptions {
  /** How many assets to hold on each side; with `groups`, in each group. */
  readonly k: number;
  /** A buffer: a holding stays while it is among this many at its end of the list. Default `k`, which is none. */
  readonly keepWithin?: number;
}

export interface QuantileOptions extends RuleOptions {
  /** The share of the scored assets to hold on each side: 0.1 is a decile. It is rounded down, to at least one. */
  readonly fraction: number;
  /** A buffer: a holding stays while it is within this share of its end of the list. Default `fraction`. */
  readonly keepWithinFraction?: number;
}

/** Relative weights for assets sorted from the lowest score to the highest, given what each held before. */
type Rule = (scores: readonly number[], previous: readonly number[], sides: readonly number[]) => readonly number[];

const SIDES = { both: [1, -1], long: [1], short: [-1] };

/**
 * Equal weights, long the k highest scores of each row and short the k lowest; fewer if the row has too few.
 * Among equal scores the symbol that sorts first ranks lower.
 */
export function topBottom(scores: Panel, options: TopBottomOptions): Panel {
  const { k, keepWithin = k } = options;
  requireInteger("topBottom: k", k, 1);
  requireInteger("topBottom: keepWithin", keepWithin, k);
  return applyRule("topBottom", scores, options, (_, previous, sides) => holdEnds(previous, sides, k, keepWithin));
}

/** As `topBottom`, for a share of each row, so that the book grows and shrinks with the universe. */
export function quantileWeights(scores: Panel, options: QuantileOptions): Panel {
  const { fraction, keepWithinFraction = fraction, side = "both" } = options;
  requirePositive("quantileWeights: fraction", fraction);
  requireNumber("quantileWeights: fraction", fraction, 0, side === "both" ? 0.5 : 1);
  requireNumber("quantileWeights: keepWithinFraction", keepWithinFraction, fraction, 1);
  return applyRule("quantileWeights", scores, options, ({ length }, previous, sides) => {
    // The allowance keeps 0.29 × 100, which rounds to just under 29, from losing an asset.
    const count = (share: number): number => Math.max(1, Math.floor(share * length + 1e-9));
    return holdEnds(previous, sides, count(fraction), count(keepWithinFraction));
  });
}

/** Weights in proportion to rank: centred on the middle rank for both sides, counted from the far end for one. */
export function rankWeights(scores: Panel, options: RuleOptions = {}): Panel {
  return applyRule("rankWeights", scores, options, (sorted, _, sides) => {
    const beyond = sorted.length + 1;
    const origin = sides.length === 2 ? beyond / 2 : sides[0] > 0 ? 0 : beyond;
    return [...averageRanks(sorted)].map((rank) => rank - origin);
  });
}

/** Equal long weights in every asset that has a value: the usual benchmark. */
export function equalWeights(panel: Panel): Panel {
  return quantileWeights(
    mapRows(panel, (values) => values.map((value) => (Number.isNaN(value) ? NaN : 0))),
    { fraction: 1, side: "long" },
  );
}

function holdEnds(previous: readonly number[], sides: readonly number[], wanted: number, keepWithin: number): number[] {
  const { length } = previous;
  // Each side draws on its own half, so that no buffer can claim an asset for both.
  const reach = Math.min(keepWithin, Math.floor(length / sides.length));
  const weights = previous.map(() => 0);
  for (const side of sides) {
    let room = wanted;
    for (const wantsHeld of [true, false]) {
      for (let place = 0; place < reach && room > 0; place++) {
        const item = side > 0 ? length - 1 - place : place;
        const isHeld = side * previous[item] > 0;
        if (isHeld !== wantsHeld) continue;
        weights[item] = side;
        room--;
      }
    }
  }
  return weights;
}

function applyRule(caller: string, scores: Panel, { side = "both", groups }: RuleOptions, rule: Rule): Panel {
  requireChoice(`${caller}: side`, side, Object.keys(SIDES));
  requireSameAxes(`${caller}: groups`, scores, groups ?? scores);
  const bySymbol = columnsBySymbol(scores.symbols);
  // Until a row replaces them, these are the weights of the last decision.
  const weights = new Float64Array(bySymbol.length);
  return mapRows(scores, (values, row) => {
    const scored = sortByValue(
      bySymbol.filter((column) => !Number.isNaN(values[column])),
      values,
    );
    if (scored.length === 0) return values;
    const books = splitByGroup(scored, groups, row)
      .map((columns) => {
        const relative = rule(
          columns.map((column) => values[column]),
          columns.map((column) => weights[column]),
          SIDES[side],
        );
        return { columns, relative, gross: relative.reduce((total, weight) => total + Math.abs(weight), 0) };
      })
      .filter(({ gross }) => gross > 0);
    const assets = books.reduce((total, { columns }) => total + columns.length, 0);
    weights.fill(0);
    for (const { columns, relative, gross } of books) {
      columns.forEach((column, item) => {
        weights[column] = (relative[item] / gross) * (columns.length / assets);
      });
    }
    return weights;
  });
}
