import { requireInteger } from "@rankfolio/core";

export interface SeedOptions {
  /** The first seed. Default 0. */
  readonly seed?: number;
  /** How many seeds to run, counting up from `seed`. Default 1. */
  readonly seeds?: number;
}

const MAX_SEEDS = 1000;

export function seedsOf({ seed = 0, seeds = 1 }: SeedOptions): number[] {
  requireInteger("seed", seed, 0);
  requireInteger("seeds", seeds, 1, MAX_SEEDS);
  return Array.from({ length: seeds }, (_, index) => seed + index);
}
