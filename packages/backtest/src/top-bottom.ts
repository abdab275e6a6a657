import { requireChoice, requireInteger } from "@rankfolio/core";
import { mapRows, type Panel } from "@rankfolio/data";
import { columnsBySymbol } from "./orders.js";

export interface TopBottomOptions {
  /** How many assets to hold on each side. */
  readonly k: number;
  /** Default "both". */
  readonly side?: "both" | "long" | "short";
}

/**
 * Equal weights, long the k highest scores of each row and short the k lowest, with a gross exposure of 1.
 * A row with too few scores holds as many as it can; one with none stays NaN, which a backtest reads as no decision.
 * Among equal scores the symbol that sorts first ranks lower, so the order of the columns does not matter.
 */
export function topBottom(scores: Panel, { k, side = "both" }: TopBottomOptions): Panel {
  requireInteger("topBottom: k", k, 1);
  requireChoice("topBottom: side", side, ["both", "long", "short"]);
  const bySymbol = columnsBySymbol(scores.symbols);
  const sides = side === "both" ? 2 : 1;
  return mapRows(scores, (values) => {
    const order = bySymbol.filter((column) => !Number.isNaN(values[column])).sort((a, b) => values[a] - values[b]);
    if (order.length === 0) return values;
    const held = Math.min(k, Math.floor(order.length / sides));
    const weights = new Float64Array(values.length);
    for (let place = 0; place < held; place++) {
      if (side !== "long") weights[order[place]] = -1 / (sides * held);
      if (side !== "short") weights[order[order.length - 1 - place]] = 1 / (sides * held);
    }
    return weights;
  });
}
