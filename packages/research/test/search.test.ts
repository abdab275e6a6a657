import { createRandom, DivergenceError, itemCount, type Lists } from "@rankfolio/core";
import { search, tuned } from "@rankfolio/research";
import { expect, test } from "vitest";
import { plantedLists } from "../../../test/support/lists.js";

const steps = (from: number, to: number, count: number) =>
  Array.from({ length: count }, (_, step) => from + ((to - from) * step) / (count - 1));

function branin({ x, y }: Record<string, number>) {
  const valley = y - (5.1 * x * x) / (4 * Math.PI ** 2) + (5 * x) / Math.PI - 6;
  return valley ** 2 + 10 * (1 - 1 / (8 * Math.PI)) * Math.cos(x) + 10;
}

const rosenbrock = ({ a, b, c, d }: Record<string, number>) =>
  [
    [a, b],
    [b, c],
    [c, d],
  ].reduce((total, [x, y]) => total + 100 * (y - x * x) ** 2 + (1 - x) ** 2, 0);
const axis = steps(-2, 2, 9);

test.each<{ name: string; loss: typeof branin; grid: Record<string, number[]> }>([
  { name: "Branin", loss: branin, grid: { x: steps(-5, 10, 31), y: steps(0, 15, 31) } },
  { name: "Rosenbrock", loss: rosenbrock, grid: { a: axis, b: axis, c: axis, d: axis } },
])("50 trials get lower on the $name function than 50 random ones, over 20 seeds", async ({ loss, grid }) => {
  let [ours, theirs, wins] = [0, 0, 0];
  for (let seed = 0; seed < 20; seed++) {
    const evaluate = async (settings: Record<string, number>) => ({ score: -loss(settings), value: loss(settings) });
    const { best } = await search({ grid, trials: 50, seed, evaluate });
    const random = createRandom(seed);
    const draw = () => Object.entries(grid).map(([name, values]) => [name, values[random.integer(values.length)]]);
    const drawn = Math.min(...Array.from({ length: 50 }, () => loss(Object.fromEntries(draw()))));
    ours += best.value / 20;
    theirs += drawn / 20;
    if (best.value < drawn) wins++;
  }
  expect(ours).toBeLessThan(theirs);
  expect(wins).toBeGreaterThanOrEqual(14);
});

test("a small grid is tried once in full, in an order that follows from the seed", async () => {
  const grid = { depth: [1, 2, 3, 4, 5, 6], kind: ["a", "b"] } as const;
  const run = (seed: number) =>
    search({
      grid,
      trials: 99,
      seed,
      evaluate: async ({ depth, kind }) => ({ score: kind === "b" ? depth : 0, value: 0 }),
    });
  const { best, trials } = await run(1);
  expect(best.settings).toEqual({ depth: 6, kind: "b" });
  expect(new Set(trials.map(({ settings }) => settings.kind + settings.depth)).size).toBe(12);
  expect((await run(1)).trials).toEqual(trials);
  expect((await run(2)).trials).not.toEqual(trials);
});

test("a trial that diverges or throws is recorded, and the search fails only if all do", async () => {
  const run = (score: (rate: number) => number) =>
    search({ grid: { rate: [1, 2] }, trials: 2, evaluate: async ({ rate }) => ({ score: score(rate), value: rate }) });
  const { best, trials } = await run((rate) => (rate === 2 ? NaN : 0));
  expect(best.value).toBe(1);
  expect(trials).toContainEqual({ settings: { rate: 2 }, failure: "The trial's score is NaN." });
  const broken = await run((rate) => (rate === 1 ? 0 : JSON.parse("{")));
  expect(broken.trials).toContainEqual({ settings: { rate: 2 }, failure: expect.stringContaining("JSON") });
  await expect(run(() => NaN)).rejects.toThrow(DivergenceError);
  await expect(run(() => JSON.parse("{"))).rejects.toThrow(SyntaxError);
});

test("a tuned ranker keeps the model that does best on the validation lists", async () => {
  const column = (lists: Lists, feature: number) =>
    Float64Array.from({ length: itemCount(lists) }, (_, item) => lists.features[5 * item + feature]);
  const ranker = tuned({
    grid: { feature: [0, 1, 2, 3, 4] },
    trials: 5,
    build: ({ feature }) => ({ fit: async () => ({ predict: async (lists: Lists) => column(lists, feature) }) }),
  });
  const train = plantedLists({ seed: 1, lists: 20, signal: (item) => item[0] });
  const validation = plantedLists({ seed: 2, lists: 20, signal: (item) => item[3] });
  const model = await ranker.fit(train, { validation });
  expect(model.settings).toEqual({ feature: 3 });
  expect(await model.predict(train)).toEqual(column(train, 3));
  await expect(ranker.fit(train)).rejects.toThrow("needs validation lists");
});
