import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import type { Bars } from "../bars.js";
import { barsCsvChunks, panelCsvChunks } from "../format.js";
import type { Panel } from "../panel.js";

/** Writes the text of `formatPanel`, gzipped if the path ends in .gz. */
export function writePanel(path: string, panel: Panel): Promise<void> {
  return writeWhole(path, panelCsvChunks(panel));
}

/** Writes the text of `formatBars`, gzipped if the path ends in .gz. */
export function writeBars(path: string, bars: Bars): Promise<void> {
  return writeWhole(path, barsCsvChunks(bars));
}

/** The path holds either what it held before or all of the new text, never a part. */
export async function writeWhole(path: string, chunks: Iterable<string>): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const draft = join(dirname(path), `.${basename(path)}.${randomUUID()}`);
  try {
    const file = createWriteStream(draft);
    await (path.endsWith(".gz") ? pipeline(chunks, createGzip(), file) : pipeline(chunks, file));
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}
