import { requirePositive } from "@rankfolio/core";
import { mapRows, type Panel, requireSameAxes } from "@rankfolio/data";
import { splitByGroup } from "@rankfolio/features";

export interface PositionCap {
  /** The largest long or short weight. */
  readonly maxWeight: number;
  /** Keeps the balance of longs and shorts inside each group, rather than over the whole book. */
  readonly groups?: Panel;
}

/**
 * Clips each weight, and leaves the excess in cash. The side that lost less then shrinks to match the other, so that
 * a neutral book stays neutral.
 */
export function capPositions(weights: Panel, { maxWeight, groups }: PositionCap): Panel {
  requirePositive("capPositions: maxWeight", maxWeight);
  requireSameAxes("capPositions: groups", weights, groups ?? weights);
  const columns = [...weights.symbols.keys()];
  return mapRows(weights, (values, row) => {
    const capped = values.map((weight) => Math.min(Math.max(weight, -maxWeight), maxWeight));
    for (const group of splitByGroup(columns, groups, row)) {
      const sides = [1, -1].map((side) => {
        const members = group.filter((column) => side * values[column] > 0);
        const total = (book: Float64Array): number => members.reduce((sum, column) => sum + book[column], 0);
        return { members, keptShare: members.length > 0 ? total(capped) / total(values) : 1 };
      });
      const least = Math.min(sides[0].keptShare, sides[1].keptShare);
      for (const { members, keptShare } of sides) for (const column of members) capped[column] *= least / keptShare;
    }
    return capped;
  });
}

/** Scales down each row whose sum of absolute weights is above `maxGross`. */
export function capLeverage(weights: Panel, { maxGross }: { readonly maxGross: number }): Panel {
  requirePositive("capLeverage: maxGross", maxGross);
  return mapRows(weights, (values) => {
    const gross = values.reduce((total, weight) => total + (Math.abs(weight) || 0), 0);
    return gross > maxGross ? values.map((weight) => (weight * maxGross) / gross) : values;
  });
}
