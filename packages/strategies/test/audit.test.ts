import type { Lists } from "@rankfolio/core";
import { mapCells, mapRows, syntheticMarket } from "@rankfolio/data";
import { beforeAll, describe, expect, test } from "vitest";
import {
  auditRanking,
  auditStockFormer,
  RANK_PRESETS,
  type RankResult,
  rankCurrencies,
  rankingDiagnostics,
  runStockFormer,
  STOCKFORMER_PRESETS,
  stockFormerDiagnostics,
} from "../src/index.js";

describe("the audit of a ranking run", () => {
  const { close } = syntheticMarket({ seed: 2, assets: 13, days: 640 });
  // The first asset lists after the reruns' cuts.
  const prices = mapRows(close, (values, row) => (row < 600 ? values.with(0, NaN) : values));
  const reranker = { model: "transformer", settings: { maxEpochs: 2, inputWidth: 4, heads: 2 } } as const;
  const options = {
    from: prices.times[520],
    models: ["random", "baz", "lambdamart", "lambdamart-reranked"],
    preset: {
      ...RANK_PRESETS.quick,
      trials: 2,
      lambdamart: { model: "lambdamart", grid: { rounds: [3, 5] } },
      long: reranker,
      short: reranker,
    },
  } as const;
  let result: RankResult;
  beforeAll(async () => {
    result = await rankCurrencies(prices, options);
  });

  test("finds no leak, counts a shared search once, and says what it reused", async () => {
    const { lookAhead, trials, comparisons, answers } = await auditRanking(result, prices, options);
    expect(lookAhead).toMatchObject({ status: "none", failures: [], unchecked: [] });
    expect(lookAhead.checked).toEqual(expect.arrayContaining(["ridge refit", "weights.lambdamart-reranked"]));
    expect(trials).toEqual({ backtests: 4, other: 2, total: 6 });
    expect(comparisons.some(({ first, second }) => `${first}${second}`.match(/lambdamart.*lambdamart/))).toBe(true);
    expect(answers[0].sentences.join(" ")).toContain("Training was not rerun");
  });

  test("can train again", async () => {
    const { lookAhead, answers } = await auditRanking(result, prices, { ...options, refit: true });
    expect(lookAhead).toMatchObject({ status: "none", failures: [], unchecked: [] });
    expect(answers[0].sentences.join(" ")).toContain("trained again");
  });

  test("catches a model whose scores depend on later lists", async () => {
    const model = {
      predict: async ({ columns, rows }: Lists) => Float64Array.from(columns, (column) => column + Math.max(...rows)),
    };
    const [run] = result.strategies.baz?.runs ?? [];
    const scores = mapRows(run.scores, (values) =>
      values.map((value, column) => 0 * value + column + prices.times.length - 1),
    );
    const runs = [{ ...run, scores, blocks: [{ ...run.blocks[0], model }] }];
    const leaky = { ...result, strategies: { baz: { ...result.strategies.baz, runs } } } as RankResult;
    // The steadiness check passes: on the whole data, the model repeats these scores.
    expect((await auditRanking(leaky, prices, options)).lookAhead.leaks[0].stage).toBe("scores.baz");
  });

  test("gathers importance, attention and training curves", async () => {
    const found = await rankingDiagnostics(result);
    expect(Object.keys(found)).toEqual(["lambdamart", "lambdamart-reranked"]);
    const { importance = {}, attention = {}, training = [] } = found["lambdamart-reranked"];
    expect(Object.keys(importance)).toHaveLength(10);
    expect(training.map(({ name, points }) => `${name} ${points.length}`)).toEqual([
      "long re-ranker 2",
      "short re-ranker 2",
    ]);
    const rows = Object.values(attention).flat();
    expect(new Set(rows.flat()).size).toBe(2 * 6 * 6);
    for (const row of rows) expect(row.reduce((sum, weight) => sum + weight)).toBeCloseTo(1, 5);
  });
});

test("the audit of a StockFormer run passes, and notices inputs that were scaled otherwise", async () => {
  const bars = syntheticMarket({ seed: 3, assets: 4, days: 620 });
  const { quick } = STOCKFORMER_PRESETS;
  const schedule = { ...quick.factorVae.schedule, epochs: 1, maxBatchesPerEpoch: 2 };
  const preset = { ...quick, factorVae: { ...quick.factorVae, schedule } };
  const result = await runStockFormer(bars, { preset, models: ["buy-and-hold", "factor-vae"] });
  for (const refit of [false, true]) {
    const { lookAhead, benchmark } = await auditStockFormer(result, bars, { refit });
    expect({ ...lookAhead, benchmark }).toMatchObject({
      status: "none",
      failures: [],
      unchecked: [],
      benchmark: "buy-and-hold",
    });
  }
  expect(stockFormerDiagnostics(result)["factor-vae"].training).toMatchObject([{ points: [{ at: 1 }] }]);

  const otherVolumes = { ...bars, volume: mapCells(bars.volume, Math.sqrt) };
  expect((await auditStockFormer(result, otherVolumes)).lookAhead.status).not.toBe("none");
});
