import { createRandom } from "@rankfolio/core";
import { search } from "@rankfolio/research";

type Point = Record<string, number>;

export const steps = (from: number, to: number, count: number): number[] =>
  Array.from({ length: count }, (_, step) => from + ((to - from) * step) / (count - 1));

export function branin({ x, y }: Point): number {
  const valley = y - (5.1 * x * x) / (4 * Math.PI ** 2) + (5 * x) / Math.PI - 6;
  return valley ** 2 + 10 * (1 - 1 / (8 * Math.PI)) * Math.cos(x) + 10;
}

function rosenbrock({ a, b, c, d }: Point): number {
  const valley = (x: number, y: number): number => 100 * (y - x * x) ** 2 + (1 - x) ** 2;
  return valley(a, b) + valley(b, c) + valley(c, d);
}

interface TestFunction {
  readonly name: string;
  readonly loss: (point: Point) => number;
  readonly grid: Record<string, number[]>;
}

const axis = steps(-2, 2, 9);

export const TEST_FUNCTIONS: readonly TestFunction[] = [
  { name: "Branin", loss: branin, grid: { x: steps(-5, 10, 31), y: steps(0, 15, 31) } },
  { name: "Rosenbrock", loss: rosenbrock, grid: { a: axis, b: axis, c: axis, d: axis } },
];

const [SEEDS, TRIALS] = [20, 50];

/** The mean over seeds of the lowest loss that each finds, and in how many seeds the search finds the lower one. */
export async function againstRandom({
  loss,
  grid,
}: TestFunction): Promise<Record<"searched" | "drawn" | "wins", number>> {
  const tally = { searched: 0, drawn: 0, wins: 0 };
  for (let seed = 0; seed < SEEDS; seed++) {
    const evaluate = async (point: Point) => ({ score: -loss(point), value: loss(point) });
    const { best } = await search({ grid, trials: TRIALS, seed, evaluate });
    const random = createRandom(seed);
    const draw = (): Point =>
      Object.fromEntries(Object.entries(grid).map(([name, values]) => [name, values[random.integer(values.length)]]));
    // The search repeats no point, so neither does its rival.
    const points = new Map<string, Point>();
    for (let point = draw(); points.size < TRIALS; point = draw()) points.set(JSON.stringify(point), point);
    const drawn = Math.min(...[...points.values()].map(loss));
    tally.searched += best.value / SEEDS;
    tally.drawn += drawn / SEEDS;
    if (best.value < drawn) tally.wins++;
  }
  return tally;
}
