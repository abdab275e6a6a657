import { splitTime, type WrittenTime } from "./dates.js";
import { ENCODING_REMEDY, ReadError } from "./error.js";
import type { Layout } from "./layout.js";
import { type Cell, placeOf, type Row, type Table, textOf } from "./table.js";

/** An asset as a file names it. Both parts are empty if the file holds one asset and does not name it. */
export interface Asset {
  readonly symbol: string;
  readonly id: string;
}

interface TimeIndex {
  /** -1 for a cell that is no time. */
  indexOf(row: Row, position: number): number;
  cellOf(row: Row): Cell;
  /** For each time: its parts, its cell, and the row where it was first seen. */
  readonly written: readonly WrittenTime[];
  readonly cells: readonly Cell[];
  readonly rows: readonly number[];
}

interface AssetIndex {
  /** -1 for a row with neither a symbol nor values. */
  indexOf(cells: Row, row: number, hasValues: boolean): number;
  readonly list: readonly Asset[];
}

/** Numbers the distinct times, so that each is parsed once. */
export function timeIndex({ dateColumn, clockColumn }: Layout): TimeIndex {
  const indices = new Map<Cell, number>();
  const written: WrittenTime[] = [];
  const cells: Cell[] = [];
  const rows: number[] = [];
  const cellOf = (row: Row): Cell =>
    clockColumn === undefined ? (row[dateColumn] ?? "") : `${textOf(row[dateColumn])} ${textOf(row[clockColumn])}`;
  let last = -1;
  const indexOf = (row: Row, position: number): number => {
    const cell = cellOf(row);
    // Sorted by date, a file repeats the last time; sorted by symbol, it moves to the next.
    if (last >= 0 && cells[last] === cell) return last;
    if (cells[last + 1] === cell) return ++last;
    let index = indices.get(cell);
    if (index === undefined) {
      const time = splitTime(cell);
      if (!time) return -1;
      index = written.push(time) - 1;
      indices.set(cell, index);
      cells.push(cell);
      rows.push(position);
    }
    last = index;
    return index;
  };
  return { indexOf, cellOf, written, cells, rows };
}

/** Numbers the distinct assets. Those that the header names come first, in its order. */
export function assetIndex(table: Table, { series, symbolColumns, idColumn }: Layout): AssetIndex {
  const list: Asset[] = series.flatMap(({ symbol }) =>
    symbol === undefined ? [] : { symbol: unescaped(symbol), id: "" },
  );
  const indices = new Map<Cell, number>();
  const keyColumns = idColumn === undefined ? symbolColumns : [...symbolColumns, idColumn];
  const indexOf = (cells: Row, row: number, hasValues: boolean): number => {
    const key = keyColumns.length === 1 ? cells[keyColumns[0]] : keyColumns.map((column) => cells[column]).join("\0");
    const known = indices.get(key);
    if (known !== undefined) return known;
    const parts = symbolColumns.map((column) => unescaped(textOf(cells[column])));
    // An SDMX key has several parts, each perhaps followed by its label: "JP: Japan".
    const symbol = parts.length > 1 ? parts.map((part) => part.split(":")[0]).join(":") : (parts[0] ?? "");
    const id = idColumn === undefined ? "" : textOf(cells[idColumn]).replace(/\.0$/, "");
    if (keyColumns.length > 0 && symbol === "" && id === "") {
      if (!hasValues) return -1;
      throw new ReadError(placeOf(table, row), "the row has values but no symbol.");
    }
    if (symbol.includes("\ufffd")) throw new ReadError(placeOf(table, row), "the symbol is garbled.", ENCODING_REMEDY);
    indices.set(key, list.length);
    return list.push({ symbol, id }) - 1;
  };
  return { indexOf, list };
}

/** Undoes the two ways of keeping a symbol as text in a spreadsheet: `'=A` and `="0001"`. */
function unescaped(symbol: string): string {
  return symbol.replace(/^'(?='*[=+\-@])/, "").replace(/^="([^"]*)"$/, "$1");
}
