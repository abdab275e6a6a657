import { sum } from "@rankfolio/core";

/** A row of nothing but NaN is no decision: the book drifts. */
export function isDecision(weights: Float64Array): boolean {
  return weights.some((weight) => !Number.isNaN(weight));
}

/** The columns in the order of their symbols. Ties are settled in it, so the order of the columns never matters. */
export function columnsBySymbol(symbols: readonly string[]): number[] {
  return [...symbols.keys()].sort((a, b) => (symbols[a] < symbols[b] ? -1 : 1));
}

/**
 * The nearest that a book can come to `target` when the assets with no price cannot be traded. A holding that cannot
 * be sold keeps its place and its money: it displaces one newcomer on its side, the smallest, and that side's
 * purchases shrink until it is no larger than the target's.
 */
export function reachableWeights(
  held: Float64Array,
  target: Float64Array,
  prices: Float64Array,
  tieOrder: readonly number[],
): Float64Array {
  const next = held.slice();
  let isStuck = false;
  for (let column = 0; column < next.length; column++) {
    if (Number.isNaN(prices[column])) isStuck ||= held[column] !== 0;
    else next[column] = target[column] || 0;
  }
  if (!isStuck) return next;
  for (const side of [1, -1]) {
    const size = (weights: Float64Array, column: number): number => Math.max(0, side * weights[column] || 0);
    const frozen = tieOrder.filter((column) => Number.isNaN(prices[column]) && size(held, column) > 0);
    if (frozen.length === 0) continue;

    const unsold = frozen.filter((column) => size(target, column) === 0).length;
    const newcomers = tieOrder.filter((column) => size(held, column) === 0 && size(next, column) > 0);
    for (const column of newcomers.sort((a, b) => size(next, a) - size(next, b)).slice(0, unsold)) next[column] = 0;

    const purchases = next.map((_, column) => Math.max(0, size(next, column) - size(held, column)));
    const bought = sum(purchases);
    const excess = tieOrder.reduce((total, column) => total + size(next, column) - size(target, column), 0);
    if (excess <= 0) continue;
    const filled = Math.max(0, 1 - excess / bought);
    purchases.forEach((purchase, column) => {
      if (purchase > 0) next[column] = side * (size(held, column) + filled * purchase) || 0;
    });
  }
  return next;
}
