import { readFileSync } from "node:fs";
import { checkBars, columnOf, type Panel, parsePanel, parsePrices } from "@rankfolio/data";
import { readBars, readPanel, readPrices } from "@rankfolio/data/node";
import { describe, expect, test } from "vitest";
import { expectClose } from "../../../test/support/panels.js";
import { describeWithShared, sharedPath } from "../../../test/support/shared.js";
import { folderOf } from "./support.js";

const valueAt = (panel: Panel, symbol: string, time: string) => columnOf(panel, symbol)[panel.times.indexOf(time)];

describe("publishers' layouts, with invented rates", () => {
  test("the ECB's rates per euro become rates per dollar, in any order of columns", () => {
    const { prices, quote } = parsePrices(
      "Date,JPY,CZK,DKK,GBP,HUF,PLN,SEK,CHF,NOK,USD,\n2024-01-02,150,N/A,1,1,1,1,1,1,1,1.25,",
    );
    expect([quote, ...["JPY", "CZK", "EUR"].map((code) => columnOf(prices, code)[0])]).toEqual([
      "per-usd",
      120,
      NaN,
      0.8,
    ]);
  });

  test("FRED's series in a folder are turned to one direction", async () => {
    const { prices, quote } = await readPrices(
      folderOf({
        "DEXJPUS.csv": "DATE,VALUE\n2024-01-02,140\n2024-01-03,.",
        "b.csv": "observation_date,DEXUSEU\n2024-01-02,1.25",
      }),
    );
    expect([quote, prices.symbols, [...prices.values]]).toEqual(["per-usd", ["EUR", "JPY"], [0.8, 140]]);
  });

  test("the BIS's labelled rows are found by their codes, and monthly series give way to daily ones", () => {
    const { panel } = parsePanel(
      `STRUCTURE,ACTION,FREQ:Frequency,REF_AREA:Reference area,TIME_PERIOD:Time period or range,OBS_VALUE:Observation Value
dataflow,I,M: Monthly,CH: Switzerland,2024-01,9
dataflow,I,D: Daily,CH: Switzerland,2024-01-02,-0.5`,
    );
    expect([panel.symbols, panel.times, [...panel.values]]).toEqual([["CHF"], ["2024-01-02"], [-0.5]]);
  });

  test("dates may run across the page", () => {
    const { panel } = parsePanel("Title,Series,2024-01-02,2024-01-03,2024-01-04\nx,D:US,1,2,3\ny,D:XM,4,,6");
    expect(panel.symbols).toEqual(["USD", "EUR"]);
    expectClose(panel, [1, 4, 2, NaN, 3, 6]);
  });
});

describeWithShared("real downloads", () => {
  const publisher = (name: string) => sharedPath(`files/publishers/${name}.csv`);

  /** Every value that both panels have must agree; returns how many there are. */
  function countAgreeing(ours: Panel, theirs: Panel) {
    const pairs = ours.symbols
      .filter((symbol) => theirs.symbols.includes(symbol))
      .flatMap((symbol) => ours.times.map((time) => [valueAt(ours, symbol, time), valueAt(theirs, symbol, time)]))
      .filter(([one, other]) => Number.isFinite(one + other));
    expect(pairs.filter(([one, other]) => one !== other)).toEqual([]);
    return pairs.length;
  }

  test("the BIS's layouts agree with the rate files", async () => {
    const rates = (await readPrices(sharedPath("data/bis-usd-daily.csv"))).prices;
    const policy = (await readPanel(sharedPath("data/policy-rates.csv"))).panel;
    expect([rates.symbols.length, rates.times[0], rates.times.at(-1)]).toEqual([30, "1999-01-01", "2021-01-04"]);
    expect(valueAt(rates, "BRL", "2000-02-11")).toBeCloseTo(2.055, 4);
    expect([policy.symbols.length, valueAt(policy, "RUB", "1999-01-04")]).toEqual([29, 60]);
    const [wide, flat] = [
      await readPrices(publisher("bis-xru-wide")),
      await readPrices(publisher("bis-xru-sdmx-flat")),
    ];
    expect([wide.quote, flat.quote, flat.prices.symbols]).toEqual(["per-usd", "per-usd", ["CLP", "EUR", "JPY"]]);
    expect(countAgreeing(wide.prices, rates)).toBeGreaterThan(800);
    expect(countAgreeing(flat.prices, rates)).toBeGreaterThan(25);
    expect(countAgreeing((await readPanel(publisher("bis-cbpol-columns"))).panel, policy)).toBeGreaterThan(300);
  });

  test("the ECB's history", async () => {
    const { prices, quote } = await readPrices(publisher("ecb-eurofxref-hist"));
    expect([quote, prices.times[0], valueAt(prices, "RUB", "2022-03-31")]).toEqual(["per-usd", "2022-02-01", NaN]);
    expect(valueAt(prices, "JPY", "2022-03-31") / valueAt(prices, "EUR", "2022-03-31")).toBeCloseTo(135.17, 10);
  });

  test.each([
    ["fred-DEXJPUS", "JPY", "per-usd"],
    ["fred-DEXJPUS-legacy", "JPY", "per-usd"],
    ["fred-DEXUSEU", "EUR", "in-usd"],
  ])("%s", async (name, symbol, direction) => {
    const { prices, quote } = await readPrices(publisher(name));
    const quoted = [...readFileSync(publisher(name), "utf8").matchAll(/^(\d.*),(\d.*)/gm)];
    expect([prices.symbols, quote, prices.times]).toEqual([[symbol], direction, quoted.map(([, date]) => date)]);
    expect([...prices.values]).toEqual(quoted.map(([, , rate]) => Number(rate)));
  });

  test.each([
    ["us-stocks", 112, 3329, "2018-03-27"],
    ["csi88", 88, 2995, "2022-05-06"],
    ["nasdaq", 75, 2959, "2022-05-06"],
    ["crypto", 26, 1607, "2022-04-03"],
  ])("%s is a full grid of possible bars", async (name, symbols, days, last) => {
    const { bars, notes } = await readBars(sharedPath(`data/${name}.csv.gz`));
    expect([bars.close.symbols.length, bars.close.times.length, bars.close.times.at(-1), notes]).toEqual([
      symbols,
      days,
      last,
      [],
    ]);
    for (const field of Object.values(bars)) expect(field.values.some(Number.isNaN)).toBe(false);
    checkBars(bars);
  });
});
