import { rebalanceOrders, weightsOf } from "@rankfolio/backtest";
import { expect, test } from "vitest";

const prices = { AAA: 10, BBB: 20, CCC: 50 };

test("sells first, closes what has no weight, and opens shorts", () => {
  const account = { holdings: { aaa: 50, BBB: 10 }, cash: 300 };
  expect(weightsOf(account, prices)).toEqual({ AAA: 0.5, BBB: 0.2 });
  expect(rebalanceOrders({ ...account, prices, costBps: 0, weights: { AAA: 0.7, CCC: -0.26 } })).toEqual([
    { symbol: "BBB", quantity: -10, price: 20, target: 0 },
    { symbol: "CCC", quantity: -5, price: 50, target: -5 },
    { symbol: "AAA", quantity: 20, price: 10, target: 70 },
  ]);
});

test("fees never push the cash below zero", () => {
  const buyAll = { holdings: {}, cash: 1000, prices, costBps: 100, weights: { CCC: 1 } };
  expect(rebalanceOrders(buyAll)[0].quantity).toBe(19);
  expect(rebalanceOrders({ ...buyAll, lotSize: 5 })[0].quantity).toBe(15);
  expect(rebalanceOrders({ ...buyAll, lotSize: 0 })[0].quantity).toBeCloseTo(20 / 1.01, 10);
});

test("an account at its targets needs no orders", () => {
  expect(rebalanceOrders({ holdings: { AAA: 29 }, cash: 710, prices, costBps: 10, weights: { AAA: 0.29 } })).toEqual(
    [],
  );
});

test("refuses a holding with no price and an account with no value", () => {
  const plan = { prices, costBps: 0, weights: { AAA: 1 } };
  expect(() => rebalanceOrders({ ...plan, holdings: { ZZZ: 1 }, cash: 1 })).toThrow("no price for ZZZ");
  expect(() => rebalanceOrders({ ...plan, holdings: { AAA: -1 }, cash: 0 })).toThrow("nothing to invest");
});
