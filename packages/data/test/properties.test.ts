import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createPanel, formatPanel, parseBars, parsePanel, parsePrices, ReadError } from "@rankfolio/data";
import { readBars } from "@rankfolio/data/node";
import fc from "fast-check";
import { expect, test } from "vitest";
import { timesFrom } from "../../../test/support/panels.js";
import { fileOf, fixture } from "./support.js";

const RUNS = Number(process.env.RANKFOLIO_PROPERTY_RUNS ?? 400);
const filesIn = (folder: string) =>
  readdirSync(fixture(folder))
    .filter((name) => name.includes("."))
    .map((name) => readFileSync(fixture(`${folder}/${name}`)));

const token = fc.constantFrom(
  ...`, ; " "" . - : 0 -1 1e999 1,5 99999 20240230 2024-01-02 1/2/24 0000-01-01 1704153600000 10:00 +99:99 date close time
  symbol permno value open Price Ticker constructor __proto__ D:JP DEXJPUS N/A é 日期`.split(/\s+/),
  ...["\n", "\r", "\t", " ", "", "\0", "\ufeff"],
);

/** Either a sound panel or a `ReadError`, which names the file. */
async function expectSoundOrRefused(read: () => unknown) {
  try {
    const { bars, prices = bars?.close, panel = prices } = await read();
    createPanel(panel, panel.values);
    expect(panel.values.some((value) => Math.abs(value) === Infinity || (prices && value <= 0))).toBe(false);
  } catch (error) {
    if (!(error instanceof ReadError)) throw error;
  }
}

async function checkText(text: string) {
  for (const parse of [parseBars, parsePanel]) await expectSoundOrRefused(() => parse(text));
}

test("damaged text is read or refused", async () => {
  const edits = fc.array(fc.tuple(fc.nat(700), fc.nat(12), token), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(fc.constantFrom(...filesIn("layouts").map(String)), edits, (text, changes) =>
    checkText(changes.reduce((old, [at, cut, added]) => old.slice(0, at) + added + old.slice(at + cut), text)),
  );
  await fc.assert(property, { seed: 1, numRuns: 2 * RUNS });
});

test("tables of odd cells are read or refused", async () => {
  const cell = fc.oneof(token, fc.constantFrom("date", "close", "2024-01-02", "2024-01-03", "2024-01-04", "5"));
  const rows = fc
    .integer({ min: 1, max: 5 })
    .chain((width) => fc.array(fc.array(cell, { minLength: width, maxLength: width }), { maxLength: 5 }));
  await fc.assert(
    fc.asyncProperty(rows, (cells) => checkText(cells.join("\n"))),
    { seed: 2, numRuns: 3 * RUNS },
  );
});

test("damaged Parquet and Arrow files are read or refused", async () => {
  const path = fileOf("");
  const files = filesIn("columnar");
  const property = fc.asyncProperty(fc.nat(files.length - 1), fc.nat(), fc.nat(255), async (file, at, byte) => {
    writeFileSync(path, files[file].with(at % files[file].length, byte));
    await expectSoundOrRefused(() => readBars(path));
  });
  await fc.assert(property, { seed: 3, numRuns: RUNS / 4 });
});

test.each(["1", "1,", "1.", " ", '"', "\n", "(", "a_"])("a long run of %j ends in an answer", async (unit) => {
  const run = unit.repeat(50_000);
  for (const text of [run, `date,${run}\n2024-01-02,1`, `date;close\n2024-01-02;${run}`, `date,close\n${run},1`]) {
    await expectSoundOrRefused(() => parsePrices(text));
  }
});

test("any panel that is written comes back exactly", () => {
  const value = fc.oneof(
    fc.double({ noDefaultInfinity: true }).map((number) => number + 0),
    fc.constant(NaN),
  );
  const symbols = fc.uniqueArray(
    fc.string({ maxLength: 5 }).map((text) => `${text.trim()}Q7`),
    { minLength: 2, maxLength: 2 },
  );
  const rows = fc.array(fc.tuple(value, value), { maxLength: 5 });
  const property = fc.property(symbols, rows, (names, values) => {
    const panel = createPanel({ times: timesFrom("2024-01-01", values.length + 1), symbols: names }, [
      [1, 2],
      ...values,
    ]);
    expect(parsePanel(formatPanel(panel)).panel).toEqual(panel);
  });
  fc.assert(property, { seed: 4, numRuns: RUNS });
});
