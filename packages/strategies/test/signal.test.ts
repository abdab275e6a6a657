import { loadRecord, saveRecord } from "@rankfolio/core/node";
import { filterRows, mapCells, mapRows, type Panel, rowOf, selectSymbols, sliceRows } from "@rankfolio/data";
import {
  RANK_MODELS,
  type RankingRecord,
  type RankModelId,
  type RankResult,
  rankCurrencies,
  rankingRecord,
  rankingSignal,
} from "@rankfolio/strategies";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { temporaryFolder } from "../../../test/support/folders.js";
import { interestRates, tinyPreset, trendingRates } from "./market.js";

// The second block of the test starts on row 1826, and the models are stored on row 1900.
const data = trendingRates(2000);
const rates = interestRates(data);
const options = { quote: "per-usd", from: "2012-01-01", preset: tinyPreset, rates } as const;
const rows = (start: number, last: number, panel = data) => sliceRows(panel, { start, end: last + 1 });
let stored: RankResult;
beforeAll(async () => {
  stored = await rankCurrencies(data, { ...options, to: data.times[1900] });
});

function heldOn(weights: Panel | undefined, row: number) {
  const values = rowOf(weights as Panel, weights?.times.indexOf(data.times[row]) as number);
  return Object.fromEntries(data.symbols.flatMap((symbol, at) => (values[at] ? [[symbol, values[at]]] : [])));
}
function closeTo(weights: Record<string, number>, digits = 9) {
  return Object.fromEntries(
    Object.entries(weights).map(([symbol, weight]) => [symbol, expect.closeTo(weight, digits)]),
  );
}
const signalOf = (id: RankModelId, fresh: Panel, more = {}) =>
  rankingSignal(rankingRecord(stored, id), fresh, { rates, ...more });

test.each(RANK_MODELS)("a saved %s gives the backtest's positions from a short fresh file", async (id) => {
  const folder = temporaryFolder(onTestFinished);
  await saveRecord(folder, rankingRecord(stored, id));
  const record = await loadRecord<RankingRecord>(folder, "ranking");
  const run = stored.strategies[id]?.runs[0];
  for (const row of [1826, 1899]) {
    const { time, weights } = await rankingSignal(record, rows(row - 320, row), { rates });
    expect(time).toBe(data.times[row]);
    expect(weights).toEqual(heldOn(run?.published.weights, row));
    const signs = (held: object) => Object.entries(held).map(([symbol, weight]) => [symbol, Math.sign(weight)]);
    expect(signs(weights)).toEqual(signs(heldOn(run?.tradable.weights, row + 1)));
  }
});

test("goes on past the stored history, whatever the scale, case and order of the columns", async () => {
  const later = await rankCurrencies(data, { ...options, models: ["cost-aware"] });
  const expected = closeTo(heldOn(later.strategies["cost-aware"]?.runs[0].published.weights, 1990));
  const restated = selectSymbols(
    mapRows(data, (values) => values.with(2, values[2] / 4)),
    data.symbols.toReversed(),
  );
  const fresh = rows(1600, 1990, { ...restated, symbols: restated.symbols.map((symbol) => symbol.toLowerCase()) });
  expect((await signalOf("cost-aware", fresh)).weights).toEqual(expected);
});

test("a long file that starts after the stored history warms up by itself", async () => {
  const long = trendingRates(3600);
  const fromStart = await signalOf("ridge", long);
  expect(fromStart.notes).toEqual([expect.stringContaining("would have refitted it")]);
  expect((await signalOf("ridge", rows(2000, 3599, long))).weights).toEqual(closeTo(fromStart.weights));
  await expect(signalOf("ridge", rows(2500, 3599, long))).rejects.toThrow("too short to warm up");
});

test("reads the fresh file, not the stored history", async () => {
  const moved = (factor: number) =>
    mapRows(rows(0, 1850), (values, row) => (row === 1850 ? values.with(0, values[0] / factor) : values));
  expect((await signalOf("1mr", moved(0.75))).weights.AUD).toBeLessThan(0);
  expect((await signalOf("1mr", moved(1.25))).weights.AUD).toBeGreaterThan(0);
  await expect(signalOf("1mr", moved(4))).rejects.toThrow(`lost all its capital on ${data.times[1850]}`);
});

test.each<[string, Panel, string]>([
  ["a short file", rows(1800, 1900), "too short to warm up"],
  ["a day that the model learned from", rows(0, 1500), "before the model's first decision"],
  ["the opposite quote", mapCells(data, (rate) => 1 / rate), "which way it is quoted"],
  ["another market", trendingRates(2000, { seed: 5 }), "not the prices that the model learned from"],
  [
    "one symbol with the opposite quote",
    mapRows(data, (values) => values.with(4, 1 / values[4])),
    "monthly returns of EUR (-1.00)",
  ],
  ["weekly bars", filterRows(data, (_, time) => new Date(time).getUTCDay() === 5), "bars a year"],
  ["a missing symbol", selectSymbols(data, data.symbols.slice(1)), "lacks 1 of the model's 12 symbols: AUD"],
])("refuses %s", async (_, fresh, message) => {
  await expect(signalOf("lambdamart", fresh)).rejects.toThrow(message);
});

test("an excluded symbol is not held, and a model that ranks by carry needs rates", async () => {
  const [held] = Object.keys((await signalOf("baz", data)).weights);
  const { weights } = await signalOf("baz", data, { exclude: [held] });
  expect(Object.keys(weights)).toHaveLength(6);
  expect(weights).not.toHaveProperty(held);
  await expect(signalOf("carry", data, { rates: undefined })).rejects.toThrow("Give interest rates");
});

test("refuses a misspelt exclusion, and rates that have lapsed", async () => {
  await expect(signalOf("baz", data, { exclude: ["EURO"] })).rejects.toThrow("Cannot exclude EURO");
  await expect(signalOf("carry", data, { rates: rows(0, 10, rates) })).rejects.toThrow(
    `no asset has any on ${data.times[1999]}`,
  );
});

test("a short file of rates is enough, and the stored rates' dates get no note", async () => {
  const short = await signalOf("cost-aware", data, { rates: rows(19, 19, rates) });
  expect(short).toEqual(await signalOf("cost-aware", data));
  expect(short.notes).toEqual([]);
});

test("names the symbols whose last price is filled in, or too old to rank", async () => {
  const holed = mapRows(data, (values, row) =>
    values.map((rate, column) => ((column === 0 && row === 1999) || (column === 1 && row > 1990) ? NaN : rate)),
  );
  expect((await signalOf("baz", holed)).notes).toEqual([
    expect.stringContaining(`No price on ${data.times[1999]} for AUD:`),
    expect.stringMatching(/^Not ranked on .*: BRL\.$/),
  ]);
});

test("an excluded symbol keeps its dollar price, so that a holding of it can be sold", async () => {
  const { prices } = await signalOf("baz", data, { exclude: ["aud"] });
  expect(prices.AUD).toBe(1 / rowOf(data, 1999)[0]);
});

test("a file of survivors gives the backtest's positions", async () => {
  const [gone] = Object.keys(heldOn(stored.strategies.baz?.runs[0].published.weights, 1870));
  const ended = mapRows(data, (values, row) => (row > 1870 ? values.with(data.symbols.indexOf(gone), NaN) : values));
  const result = await rankCurrencies(ended, { ...options, models: ["baz"], to: data.times[1900] });
  const survivors = selectSymbols(
    rows(1500, 1899),
    data.symbols.filter((symbol) => symbol !== gone),
  );
  const { weights } = await rankingSignal(rankingRecord(result, "baz"), survivors);
  expect(weights).toEqual(heldOn(result.strategies.baz?.runs[0].published.weights, 1899));
});

test("a delisting follows its symbol into another letter case", async () => {
  const ended = mapRows(data, (values, row) => (row > 1997 ? values.with(0, NaN) : values));
  const fresh = { ...ended, symbols: data.symbols.map((symbol) => symbol.toLowerCase()) };
  const { notes } = await signalOf("baz", fresh, {
    delistings: [{ symbol: "aud", time: data.times[1997], finalReturn: 0 }],
  });
  expect(notes).toEqual([expect.stringMatching(/^Not ranked on .*: AUD\.$/)]);
});
