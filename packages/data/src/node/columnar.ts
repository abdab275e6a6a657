import { runInNewContext } from "node:vm";
import { CompressionType, getCompressionCodec, setCompressionCodec, Type, tableFromIPC } from "@uwdata/flechette";
import { decompress as unzstd } from "fzstd";
import { parquetMetadata, parquetRead, parquetSchema, type SchemaElement } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import lz4 from "lz4js";
import { MAX_CELLS, MAX_FILE_BYTES } from "../limits.js";
import { ReadError, tooLarge } from "../read/error.js";
import { type Table, typedTable } from "../read/table.js";
import { clockIn, DAY_MS } from "../time.js";

interface Column {
  readonly name: string;
  readonly values: ArrayLike<unknown>;
  /** Present if the values are milliseconds since 1970: the zone in which they were written. */
  readonly zone?: string;
}

export async function columnarTable(path: string, bytes: Uint8Array, format: "Parquet" | "Arrow"): Promise<Table> {
  try {
    const columns = format === "Parquet" ? await parquetColumns(path, bytes) : arrowColumns(path, bytes);
    const getters = columns.map(getterOf);
    const header = columns.map(({ name }) => name);
    return typedTable(path, header, columns[0]?.values.length ?? 0, (row, column) => getters[column](row));
  } catch (error) {
    if (error instanceof ReadError) throw error;
    throw new ReadError(
      path,
      `the ${format} data is damaged or of a kind that is not supported (${(error as Error).message}).`,
    );
  }
}

/** Both formats can declare far more values than they have bytes. */
function requireFits(path: string, rows: number, columns: number): void {
  if (rows * columns > MAX_CELLS) throw tooLarge(path, `${MAX_CELLS / 1e6} million values`);
}

async function parquetColumns(path: string, bytes: Uint8Array): Promise<Column[]> {
  const file = new Uint8Array(bytes).buffer;
  const metadata = withinTime(bytes, () => parquetMetadata(file));
  const rowCount = Number(metadata.num_rows);
  const elements = parquetSchema(metadata).children.map(({ element }) => element);
  requireFits(path, rowCount, elements.length);
  if (metadata.row_groups.reduce((sum, group) => sum + group.total_byte_size, 0n) > MAX_FILE_BYTES)
    throw tooLarge(path);
  const chunks = new Map(
    elements.map(({ name }) => [name, [] as { rowStart: number; columnData: ArrayLike<unknown> }[]]),
  );
  await parquetRead({
    file,
    metadata,
    compressors,
    parsers: {
      dateFromDays: (days) => days * DAY_MS,
      timestampFromMilliseconds: (millis) => Number(millis),
      timestampFromMicroseconds: (micros) => Number(micros / 1000n),
      timestampFromNanoseconds: (nanos) => Number(nanos / 1_000_000n),
    },
    onChunk: (chunk) => chunks.get(chunk.columnName)?.push(chunk),
  });
  // Parquet stores instants in UTC. Writers built on Arrow keep the zone in a copy of their schema.
  const stored = metadata.key_value_metadata?.find(({ key }) => key === "ARROW:schema")?.value;
  const schema = stored && new Uint8Array(Buffer.from(stored, "base64"));
  const fields = schema ? withinTime(schema, () => tableFromIPC(schema).schema.fields) : [];
  const zones = new Map(fields.map(({ name, type }) => [name, type.typeId === Type.Timestamp ? type.timezone : null]));
  return elements.map((element) => {
    const values: unknown[] = [];
    for (const { columnData } of chunks.get(element.name)?.sort((a, b) => a.rowStart - b.rowStart) ?? []) {
      for (let index = 0; index < columnData.length; index++) values.push(columnData[index]);
    }
    if (values.length !== rowCount) throw new Error(`column ${element.name} has ${values.length} of ${rowCount} rows`);
    return { name: element.name, values, zone: holdsTimes(element) ? zones.get(element.name) || "UTC" : undefined };
  });
}

function holdsTimes({ type, converted_type, logical_type }: SchemaElement): boolean {
  return type === "INT96" || /^(DATE|TIMESTAMP)/.test(logical_type?.type ?? converted_type ?? "");
}

function arrowColumns(path: string, bytes: Uint8Array): Column[] {
  let unpacked = 0;
  const codec = (decode: (packed: Uint8Array, size: number) => Uint8Array) => ({
    encode: (plain: Uint8Array) => plain,
    decode(packed: Uint8Array, size: number): Uint8Array {
      unpacked += size;
      if (unpacked > MAX_FILE_BYTES) throw tooLarge(path);
      return decode(packed, size);
    },
  });
  const codecs = [
    [CompressionType.LZ4_FRAME, codec(unlz4)],
    [CompressionType.ZSTD, codec((packed, size) => unzstd(packed, new Uint8Array(size)))],
  ] as const;
  // The registry is shared with whatever else in the program reads Arrow.
  const previous = codecs.map(([type]) => getCompressionCodec(type));
  try {
    for (const [type, ours] of codecs) setCompressionCodec(type, ours);
    return withinTime(bytes, () => {
      const table = tableFromIPC(new Uint8Array(bytes), { useBigInt: true });
      requireFits(path, table.numRows, table.numCols);
      return table.schema.fields.map(({ name, type }, index) => ({
        name,
        values: table.getChildAt(index).toArray(),
        zone: type.typeId === Type.Timestamp ? type.timezone || "UTC" : type.typeId === Type.Date ? "UTC" : undefined,
      }));
    });
  } finally {
    for (const [index, [type]] of codecs.entries()) setCompressionCodec(type, previous[index] as never);
  }
}

/** The decoder writes on past the end of its output without a word, so a wrong length shows only in its count. */
function unlz4(packed: Uint8Array, size: number): Uint8Array {
  const plain = new Uint8Array(size);
  const written = lz4.decompressFrame(packed, plain);
  if (written !== size) throw new Error(`a buffer of ${size} bytes unpacks to ${written}`);
  return plain;
}

/** The decoders trust the lengths in a file, and one wrong byte can keep them looping. A sound file needs far less. */
function withinTime<Result>(bytes: Uint8Array, decode: () => Result): Result {
  const seconds = Math.ceil(5 + (5 * bytes.length) / 1e6);
  try {
    return runInNewContext("decode()", { decode }, { timeout: 1000 * seconds });
  } catch (error) {
    const isLate = (error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    throw isLate ? new Error(`decoding did not end in ${seconds} s`) : error;
  }
}

function getterOf({ values, zone }: Column): (row: number) => unknown {
  if (zone === undefined) return (row) => values[row];
  const spell = clockIn(zone);
  const spelled = new Map<unknown, string>();
  return (row) => {
    const instant = values[row];
    if (instant === null || instant === undefined) return "";
    const text = spelled.get(instant) ?? spell(Number(instant));
    spelled.set(instant, text);
    return text;
  };
}
