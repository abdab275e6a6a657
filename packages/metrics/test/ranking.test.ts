import { ic, icir, meanIc, meanNdcg, meanRankIc, ndcg, rankIc, rankIcir } from "@rankfolio/metrics";
import fc from "fast-check";
import { describe, expect, test } from "vitest";

describe("NDCG", () => {
  test("gains and cut-offs", () => {
    const second = 1 / Math.log2(3);
    expect(ndcg([3, 2, 1], [1, 2, 0])).toBeCloseTo((1 + 3 * second) / (3 + second), 12);
    expect(ndcg([3, 2, 1], [1, 2, 0], { gain: "linear" })).toBeCloseTo((1 + 2 * second) / (2 + second), 12);
    expect(ndcg([3, 2, 1], [1, 2, 0], { k: 1 })).toBeCloseTo(1 / 3, 12);
  });

  test("tied scores are averaged, as in scikit-learn", () => {
    expect(ndcg([0, 0, 0], [1, 0, 0])).toBeCloseTo(0.71031, 6);
    expect(ndcg([0, 0, 0], [0, 0, 1])).toBeCloseTo(0.71031, 6);
    expect(ndcg([0, 0, 0], [2, 1, 0], { gain: "linear" })).toBeCloseTo(0.81, 3);
    expect(ndcg([0, 0, 0], [1, 0, 0], { k: 1 })).toBeCloseTo(1 / 3, 12);
  });

  test("the order of the items plays no part", () => {
    const items = fc.array(fc.tuple(fc.nat(3), fc.nat(4)), { maxLength: 12 });
    const property = fc.property(items, fc.integer({ min: 1, max: 13 }), (list, k) => {
      const scores = [1, ...list.map(([score]) => score)];
      const labels = [1, ...list.map(([, label]) => label)];
      expect(ndcg(scores.toReversed(), labels.toReversed(), { k })).toBeCloseTo(ndcg(scores, labels, { k }), 12);
      expect(ndcg(labels, labels, { k })).toBe(1);
    });
    fc.assert(property, { seed: 1 });
  });

  test("a list with no relevant item is skipped and counted", () => {
    const lists = [[0, 1, 0, 1], Uint8Array.of(0, 0, 1, 0), Int32Array.of(0, 2, 4)];
    expect(meanNdcg(...lists)).toEqual({ mean: expect.closeTo(0.63093, 6), skipped: 1 });
    expect(meanNdcg(...lists, { allZero: "one" })).toEqual({ mean: expect.closeTo(0.815465, 6), skipped: 0 });
    expect(ndcg([1, 2], [0, 0])).toBeNaN();
  });

  test("bad input is refused", () => {
    expect(() => ndcg([1, 2], [1, -1])).toThrow("negative");
    expect(() => ndcg([1, 2], [1, 2000])).toThrow("overflows");
    expect(() => ndcg([1, NaN], [1, 0])).toThrow("item 1");
    expect(() => ndcg([1], [1, 0])).toThrow("has 2");
    expect(() => ndcg([1], [1], { k: 0 })).toThrow("k must be");
    expect(() => ndcg([1], [1], { gain: "exp" })).toThrow("exponential, linear");
    expect(() => meanNdcg([1, 2], [1, 0], [0, 1])).toThrow("offsets");
  });
});

describe("information coefficients", () => {
  test("Pearson and Spearman", () => {
    expect(ic([1, 2, 3], [1, 2, 6])).toBeCloseTo(5 / Math.sqrt(28), 12);
    expect(ic([1e-20, 2e-20, 3e-20], [1, 2, 6])).toBeCloseTo(5 / Math.sqrt(28), 12);
    expect(rankIc([1, 2, 3], [1, 2, 6])).toBeCloseTo(1, 12);
    expect(rankIc([1, 1, 3], [1, 2, 6])).toBeCloseTo(Math.sqrt(3) / 2, 12);
    expect(ic([0.1, 0.1, 0.1], [1, 2, 6])).toBeNaN();
    expect(rankIc([1, NaN, 3], [2, 9, 1], { missing: "drop" })).toBeCloseTo(-1, 12);
  });

  test("over lists of different lengths, leaving out those without one", () => {
    const lists = [
      [1, 2, 1, 2, 3, 5, 7, 7],
      [1, 2, 10, 40, 20, 1, 1, 2],
      [0, 2, 5, 6, 8],
    ];
    const second = 10 / Math.sqrt(2 * (1400 / 3));
    expect(meanIc(...lists)).toBeCloseTo((1 + second) / 2, 12);
    expect(icir(...lists)).toBeCloseTo((1 + second) / (1 - second) / Math.SQRT2, 12);
    expect(meanRankIc(...lists)).toBeCloseTo(0.75, 12);
    expect(rankIcir(...lists)).toBeCloseTo(1.5 * Math.SQRT2, 12);
  });
});
