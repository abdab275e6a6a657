import { isUtf8 } from "node:buffer";
import { readFile, stat } from "node:fs/promises";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { decodeBuffer } from "encoding-sniffer";
import { MAX_FILE_BYTES } from "../limits.js";
import { csvTable } from "../read/csv.js";
import { ReadError, tooLarge } from "../read/error.js";
import type { ReadOptions } from "../read/options.js";
import type { Table } from "../read/table.js";

/** Opens a file by what it holds, whatever its extension. */
export async function loadTable(path: string, { encoding }: ReadOptions): Promise<Table> {
  if ((await stat(path)).size > MAX_FILE_BYTES) throw tooLarge(path);
  const stored = await readFile(path);
  const bytes = startsWith(stored, "\x1f\x8b") ? await unzip(path, stored) : stored;
  if (startsWith(bytes, "PK\x03\x04") || startsWith(bytes, "\xd0\xcf\x11\xe0")) {
    throw new ReadError(path, "this is a workbook or a zip archive. Save the sheet as CSV, or unpack the archive.");
  }
  const isArrow = startsWith(bytes, "ARROW1") || startsWith(bytes, "\xff\xff\xff\xff");
  if (isArrow || startsWith(bytes, "PAR1")) {
    const { columnarTable } = await import("./columnar.js");
    return columnarTable(path, bytes, isArrow ? "Arrow" : "Parquet");
  }
  const defaultEncoding = isUtf8(bytes) ? "utf-8" : "windows-1252";
  return csvTable(path, decodeBuffer(bytes, { userEncoding: encoding, defaultEncoding }));
}

function startsWith(bytes: Buffer, signature: string): boolean {
  return bytes.toString("latin1", 0, signature.length) === signature;
}

async function unzip(path: string, bytes: Buffer): Promise<Buffer> {
  try {
    return await promisify(gunzip)(bytes, { maxOutputLength: MAX_FILE_BYTES, chunkSize: 256 * 1024 });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code === "ERR_BUFFER_TOO_LARGE"
      ? tooLarge(path)
      : new ReadError(path, `the gzip data is damaged (${message}).`);
  }
}
