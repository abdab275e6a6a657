import { readHoldings } from "@rankfolio/data/node";
import { expect, test } from "vitest";
import { fileOf } from "./support.js";

const read = (content: string | Buffer) => readHoldings(fileOf(content, "held.csv"));

test.each([
  ["a clean file", "symbol,quantity\nAAA,1200.5\n007,-3\n"],
  [
    "a title, semicolons and decimal commas",
    "My account\r\n\r\nTicker;Name;SHARES\r\nAAA;A;1.200,5\r\n;;\r\n007;B;-3\r\n",
  ],
  ["lots and a side column", 'Qty,Side,Symbol\n"1,000.5",Long,AAA\n200,Long,AAA\n3,Short,007\n'],
  ["a row of totals", "symbol,quantity\nAAA,1200.5\n007,-3\nTotal,1197.5\n"],
  ["a total of values alone", "symbol,quantity,value\nAAA,1200.5,9\n007,-3,-1\nAccount Total,--,8\n"],
  ["a total with no symbol", "name,symbol,quantity\nA,AAA,1200.5\nB,007,-3\nTOTAL,,\n"],
  ["UTF-16", Buffer.from("\ufeffsymbol\tquantity\nAAA\t1200.5\n007\t(3)\n", "utf16le")],
])("reads %s", async (_, content) => {
  expect(await read(content)).toEqual({ AAA: 1200.5, "007": -3 });
});

test("the ticker TOTAL is a holding", async () => {
  expect(await read("symbol,quantity\nAAA,5\nTOTAL,7\n")).toEqual({ AAA: 5, TOTAL: 7 });
});

test.each([
  ["AAA,5\n", "need a header"],
  ["symbol,quantity\nAAA,lots\n", 'line 2: the quantity of "AAA" is "lots"'],
  ["symbol,quantity\nAAA,\n", "not a number"],
  ["symbol,quantity\nAAA,1,200\n", "more cells than the header"],
  ["symbol;quantity\nAAA;1.200\n", "either 1.2 or 1200"],
])("refuses %j", async (content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});
