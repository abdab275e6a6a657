import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { reportProgress, type TaskOptions } from "@rankfolio/core";
import { listed, quoted, ReadError } from "../read/error.js";
import { type Holdings, holdingsOf } from "../read/holdings.js";
import type { ReadOptions } from "../read/options.js";
import {
  type BarsReading,
  barsReader,
  type PanelReading,
  type PricesReading,
  panelReader,
  pricesReader,
  type Reader,
} from "../read/readings.js";
import { type RecordOf, type RecordShape, recordsOf } from "../read/shaped.js";
import { DATA_EXTENSION } from "../read/table.js";
import { loadTable } from "./load.js";

type Options = ReadOptions & TaskOptions;

/** Positive closes, adjusted where the data allows, from a CSV, Parquet or Arrow file, or a folder of them. */
export async function readPrices(path: string, options: Options = {}): Promise<PricesReading> {
  return readWith(pricesReader(options), path, options);
}

/** As `readPrices`, with open, high, low and volume. */
export async function readBars(path: string, options: Options = {}): Promise<BarsReading> {
  return readWith(barsReader(options), path, options);
}

/** Values of any sign, such as interest rates or scores. */
export async function readPanel(path: string, options: Options = {}): Promise<PanelReading> {
  return readWith(panelReader(options), path, options);
}

/** What an account holds, from a file with a symbol and a quantity column. */
export async function readHoldings(
  path: string,
  options: Pick<ReadOptions, "decimal" | "encoding"> = {},
): Promise<Holdings> {
  const { files } = await listFiles(path);
  if (files[0] !== path) throw new ReadError(path, "this is a folder. Give the one file that lists the holdings.");
  return holdingsOf(await loadTable(path, options), options);
}

/**
 * The rows of a file that is no grid of prices, such as fundamentals, sectors, index membership or delistings.
 * @example readRecords("index.csv", { symbol: { text: "Ticker" }, from: { date: "In" }, to: { optionalDate: "Out" } })
 */
export async function readRecords<Shape extends RecordShape>(
  path: string,
  shape: Shape,
  options: Pick<ReadOptions, "dateOrder" | "decimal" | "encoding"> = {},
): Promise<RecordOf<Shape>[]> {
  const { files } = await listFiles(path);
  const records: RecordOf<Shape>[][] = [];
  for (const file of files) records.push(recordsOf(await loadTable(file, options), shape, options));
  return records.flat();
}

async function readWith<Reading extends { notes: string[] }>(
  reader: Reader<Reading>,
  path: string,
  options: Options,
): Promise<Reading> {
  const { files, skipped } = await listFiles(path);
  for (const [index, file] of files.entries()) {
    await reportProgress(options, index / files.length, `reading ${file}`);
    reader.add(await loadTable(file, options));
  }
  const reading = reader.finish(path);
  if (skipped.length > 0) reading.notes.push(`Skipped what is not a data file: ${listed(skipped.map(quoted))}.`);
  return reading;
}

async function listFiles(path: string): Promise<{ files: string[]; skipped: string[] }> {
  const status = await stat(path).catch((error: NodeJS.ErrnoException) => {
    throw error.code === "ENOENT" ? new ReadError(path, "there is no such file or folder.") : error;
  });
  if (!status.isDirectory()) return { files: [path], skipped: [] };
  const entries = (await readdir(path, { withFileTypes: true })).filter(({ name }) => !/^(\.|~\$)/.test(name));
  const isData = (entry: (typeof entries)[number]): boolean =>
    !entry.isDirectory() && DATA_EXTENSION.test(entry.name) && !/^(readme|licen[cs]e)\./i.test(entry.name);
  const files = entries.filter(isData).map(({ name }) => join(path, name));
  if (files.length === 0) throw new ReadError(path, "the folder has no CSV, Parquet or Arrow files.");
  return { files: files.sort(), skipped: entries.filter((entry) => !isData(entry)).map(({ name }) => name) };
}
