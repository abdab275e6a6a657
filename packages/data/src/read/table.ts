/** Text, or a number from a typed source. A missing value is empty text. */
export type Cell = string | number;
export type Row = readonly Cell[];

export const DATA_EXTENSION = /(\.(csv|tsv|txt|parquet|arrows?|feather|ipc)(\.gz)?|\.gz)$/i;

/** How many rows are searched for the header. */
export const HEAD_ROWS = 200;

/** Rows from any source, titles and headers included, before anything is known of their meaning. */
export interface Table {
  /** The file, for messages. */
  readonly name: string;
  readonly delimiter?: string;
  readonly head: readonly Row[];
  /** Visits rows in order until `visit` returns true. */
  scan(visit: (cells: Row, row: number) => boolean | undefined): void;
  /** Where a user finds a cell, such as "line 5". It may be slow, since only messages need it. */
  locate(row: number, column?: number): string;
}

export function placeOf(table: Table, row: number, column?: number): string {
  return `${table.name}, ${table.locate(row, column)}`;
}

export function textOf(cell: Cell | undefined): string {
  return String(cell ?? "").trim();
}

export function isBlank(cell: Cell | undefined): boolean {
  return textOf(cell) === "";
}

/** A table of typed values, whose row 0 is the header. */
export function typedTable(
  name: string,
  header: readonly string[],
  rowCount: number,
  valueAt: (row: number, column: number) => unknown,
): Table {
  const rowAt = (row: number): Row =>
    row === 0 ? header : header.map((_, column) => toCell(valueAt(row - 1, column)));
  return {
    name,
    head: Array.from({ length: Math.min(rowCount + 1, HEAD_ROWS) }, (_, row) => rowAt(row)),
    scan(visit) {
      for (let row = 0; row <= rowCount; row++) if (visit(rowAt(row), row)) return;
    },
    locate: (row) => (row === 0 ? "header" : `row ${row}`),
  };
}

function toCell(value: unknown): Cell {
  if (typeof value === "number") return Number.isNaN(value) ? "" : value;
  if (value instanceof Date) return value.toJSON() ?? "";
  return String(value ?? "");
}
