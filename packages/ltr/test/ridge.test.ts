import { ridge } from "@rankfolio/ltr";
import { expect, test } from "vitest";
import { plantedLists } from "../../../test/support/lists.js";
import { near } from "../../../test/support/near.js";
import { oneList } from "./support.js";

test("a penalty of 1 halves the slope, and a missing value scores as the mean", async () => {
  const model = await ridge({ penalty: 1 }).fit(oneList([1, 2, 3], [2, 4, 6]));
  expect([...(await model.predict(oneList([1, 10, NaN], [0, 0, 0])))]).toEqual(near([3, 12, 4], 12));
});

test("with next to no penalty it recovers an exact law from correlated features of unlike sizes", async () => {
  const lists = plantedLists({ seed: 1, lists: 5, features: 3, signal: () => 0 });
  const rows = Array.from(lists.targets, (_, item) => {
    const [a, b, c] = lists.features.subarray(3 * item);
    return [1e4 * a + 7, a + b, 1e-3 * (b - c)];
  });
  const targets = Float64Array.from(rows, ([a, b, c]) => 5 + 2e-4 * a - 3 * b + 500 * c);
  const exact = { ...lists, features: Float64Array.from(rows.flat()), targets };
  const model = await ridge({ penalty: 1e-12 }).fit(exact);
  expect([...(await model.predict(exact))]).toEqual(near([...targets], 8));
});

test("refuses a penalty of 0 and a target that is not finite", async () => {
  expect(() => ridge({ penalty: 0 })).toThrow(/penalty/);
  const lists = { ...oneList([1, 2], [0, 1]), targets: Float64Array.of(NaN, 1) };
  await expect(ridge().fit(lists)).rejects.toThrow(/target/);
});
