import { createRandom, deriveSeed } from "@rankfolio/core";
import { type Axis, ParzenDensity, type Point } from "./parzen.js";

/** The values that each setting may take. List numbers in order: neighbours are taken to behave alike. */
export type Grid = Readonly<Record<string, readonly (number | string | boolean)[]>>;

export type Settings<G extends Grid> = { readonly [Name in keyof G]: G[Name][number] };

export interface Trial<G extends Grid> {
  readonly settings: Settings<G>;
  /** Higher is better. Absent when the trial failed or was pruned, which ranks it last. */
  readonly score?: number;
  /** Why there is no score. */
  readonly failure?: string;
  readonly pruned?: true;
  /** The lowest validation loss so far after each step, for a trial that reported them. */
  readonly losses?: readonly number[];
}

const RANDOM_TRIALS = 10;
const GOOD_FRACTION = 0.15;
const CANDIDATES = 24;

/** How many different settings the grid holds. */
export function gridSize(grid: Grid): number {
  return Object.entries(grid).reduce((size, [name, values]) => {
    if (values.length > 0 && new Set(values).size === values.length) return size * values.length;
    throw new RangeError(`The grid must list at least one value for ${name}, and none twice.`);
  }, 1);
}

/**
 * The next settings to try, by the tree-structured Parzen estimator (Bergstra et al., 2011): of some candidates
 * drawn near the best trials, the one likeliest among those relative to the rest. The first ten are drawn
 * uniformly, and none is repeated, nor any that is `pending`. It depends on its arguments alone.
 */
export function suggestSettings<G extends Grid>(
  grid: G,
  history: readonly Trial<G>[],
  seed: number,
  pending: readonly Settings<G>[] = [],
): Settings<G> {
  const names = Object.keys(grid);
  const axes = names.map(
    (name): Axis => ({ size: grid[name].length, ordered: grid[name].every((value) => typeof value === "number") }),
  );
  const pointOf = (settings: Settings<G>): Point => names.map((name) => grid[name].indexOf(settings[name]));
  const ranked = history
    .toSorted((a, b) => (b.score ?? -Number.MAX_VALUE) - (a.score ?? -Number.MAX_VALUE))
    .map(({ settings }) => pointOf(settings));
  const tried = new Set([...ranked, ...pending.map(pointOf)].map(String));
  if (tried.size >= gridSize(grid)) throw new RangeError("suggestSettings: every point of the grid has been tried.");

  const index = history.length + pending.length;
  const evidence = index < RANDOM_TRIALS ? [] : ranked;
  const goodCount = Math.ceil(GOOD_FRACTION * evidence.length);
  const good = new ParzenDensity(axes, evidence.slice(0, goodCount));
  const rest = new ParzenDensity(axes, evidence.slice(goodCount));
  const random = createRandom(deriveSeed(seed, "suggest", index));
  let best = { point: [] as Point, promise: -Infinity };
  for (let candidates = 0; candidates < CANDIDATES; ) {
    const point = good.sample(random);
    if (tried.has(String(point))) continue;
    candidates++;
    const promise = good.probability(point) / rest.probability(point);
    if (promise > best.promise) best = { point, promise };
  }
  return Object.fromEntries(names.map((name, axis) => [name, grid[name][best.point[axis]]])) as Settings<G>;
}
