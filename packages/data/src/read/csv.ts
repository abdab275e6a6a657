import Papa from "papaparse";
import { ENCODING_REMEDY, ReadError } from "./error.js";
import { HEAD_ROWS, type Table } from "./table.js";

/** In order of preference: where two split the rows equally well, the commas are decimal marks. */
const DELIMITERS = ["\t", ";", "|", ","];
const CHUNK_CHARS = 256 * 1024;
/** The parser starts an unfinished row again with each chunk, so an open quote would take quadratic time. */
const MAX_ROW_CHARS = 16 * 1024 * 1024;

export function csvTable(name: string, source: string): Table {
  // A byte-order mark can also stand mid-file, where files were joined.
  const text = source.replace(/\r\n?/g, "\n").replaceAll("\ufeff", "");
  if (text.slice(0, 1024).includes("\0")) {
    throw new ReadError(name, "this is not text in a known encoding, nor Parquet or Arrow.", ENCODING_REMEDY);
  }
  const delimiter = findDelimiter(text.slice(0, CHUNK_CHARS));
  const dialect = { delimiter, newline: "\n" } as const;

  const locate = (row: number): string => {
    if (row === 0 || !text.includes('"')) return `line ${row + 1}`;
    // A quoted cell can span lines.
    const { cursor } = Papa.parse(text, { ...dialect, preview: row, step: undefined }).meta;
    return `line ${text.slice(0, cursor).split("\n").length}`;
  };

  const scan: Table["scan"] = (visit) => {
    let row = 0;
    let unfinishedChars = 0;
    const refuse = (problem: string): never => {
      throw new ReadError(`${name}, ${locate(row)}`, problem);
    };
    // Rows taken one at a time die young, and cost the garbage collector far less than a chunk of them.
    const step = ({ data, errors }: Papa.ParseStepResult<string[]>, parser: Papa.Parser): void => {
      if (errors.length > 0) refuse("a quote is not closed, or text follows a closing quote.");
      unfinishedChars = 0;
      if (visit(data, row++)) parser.abort();
    };
    const chunk = (): void => {
      unfinishedChars += CHUNK_CHARS;
      if (unfinishedChars > MAX_ROW_CHARS) refuse("the row never ends. Look for a quote that is not closed.");
    };
    const config = { ...dialect, fastMode: false, chunkSize: CHUNK_CHARS, step, chunk };
    Papa.parse<string[]>(text, config as Papa.ParseConfig<string[]>);
  };

  const head: Table["head"][number][] = [];
  scan((cells) => head.push(cells) === HEAD_ROWS);
  return { name, delimiter, head, scan, locate };
}

/** The delimiter that gives the most rows one width. The parser's own guess is misled by titles and decimal commas. */
function findDelimiter(sample: string): string {
  const scores = DELIMITERS.map((delimiter) => {
    const rowsOfWidth = new Map<number, number>();
    for (const { length } of Papa.parse<string[]>(sample, { delimiter, newline: "\n", preview: HEAD_ROWS }).data) {
      if (length > 1) rowsOfWidth.set(length, (rowsOfWidth.get(length) ?? 0) + 1);
    }
    return Math.max(0, ...rowsOfWidth.values());
  });
  return DELIMITERS[scores.indexOf(Math.max(...scores))];
}
