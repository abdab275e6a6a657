import { requireChoice } from "@rankfolio/core";

export const DATE_ORDERS = ["dmy", "mdy", "ymd"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

const DECIMAL_MARKS = [".", ","] as const;
export type DecimalMark = (typeof DECIMAL_MARKS)[number];

const NAMEABLE_ROLES = [
  "date",
  "time",
  "symbol",
  "id",
  "open",
  "high",
  "low",
  "close",
  "adjustedClose",
  "volume",
  "value",
] as const;

/** Each option settles something that a file may leave open. Most files need none. */
export interface ReadOptions {
  /** How to read a date such as 01/02/2024 when the file's other dates do not tell. */
  readonly dateOrder?: DateOrder;
  /** How to read a number such as 1.234 when the file's other numbers do not tell. */
  readonly decimal?: DecimalMark;
  /** The symbol of a file that holds one asset. The default is the one in the file, or else the file's name. */
  readonly symbol?: string;
  /** Headers that the table of names lacks or would pass over, such as `{ close: "Settle" }`. */
  readonly columns?: { readonly [role in (typeof NAMEABLE_ROLES)[number]]?: string };
  /** What to call assets that have a permanent ID: their latest ticker (the default) or the ID. */
  readonly keyBy?: "symbol" | "id";
  /** Whether to apply the file's adjustments for splits and dividends. The default is true. */
  readonly adjust?: boolean;
  /** The encoding of a text file that is neither Unicode nor Windows-1252, such as "gbk". */
  readonly encoding?: string;
}

export function checkReadOptions({ dateOrder, decimal, keyBy, columns, symbol }: ReadOptions): void {
  if (dateOrder !== undefined) requireChoice("dateOrder", dateOrder, DATE_ORDERS);
  if (decimal !== undefined) requireChoice("decimal", decimal, DECIMAL_MARKS);
  if (keyBy !== undefined) requireChoice("keyBy", keyBy, ["symbol", "id"]);
  for (const role of Object.keys(columns ?? {})) requireChoice("A key of columns", role, NAMEABLE_ROLES);
  if (symbol?.trim() === "") throw new RangeError("symbol must not be empty.");
}
