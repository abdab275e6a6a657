import { MAX_FILE_BYTES } from "../limits.js";
import type { ReadOptions } from "./options.js";

/** Completes the sentence "Set `option` to ...". */
export interface Remedy {
  readonly option: keyof ReadOptions;
  readonly to: string;
}

/** Data that is broken or ambiguous. The message says where, why and, if one settles it, which option to set. */
export class ReadError extends Error {
  override readonly name = "ReadError";
  readonly #problem: string;
  readonly remedy?: Remedy;

  constructor(where: string, problem: string, remedy?: Remedy) {
    super();
    this.#problem = `${where}: ${problem}`;
    this.remedy = remedy;
    this.message = this.messageWith((option) => option);
  }

  /** The message with the option spelled another way, such as a command line's flag. */
  messageWith(spell: (option: keyof ReadOptions) => string): string {
    return this.remedy ? `${this.#problem} Set ${spell(this.remedy.option)} to ${this.remedy.to}.` : this.#problem;
  }
}

export function tooLarge(file: string, limit: string = `${MAX_FILE_BYTES / 1e6} MB`): ReadError {
  return new ReadError(
    file,
    `it holds more than the limit of ${limit} a file. Split it into a folder of smaller files.`,
  );
}

export const ENCODING_REMEDY: Remedy = { option: "encoding", to: "the file's encoding, such as gbk or utf-16le" };

/** A file's text as it appears in a message: short, and with control characters escaped. */
export function quoted(cell: string | number): string {
  const text = String(cell);
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

/** The first few of a list, for a message. */
export function listed(items: readonly string[], shown: number = 8): string {
  const rest = items.length - shown;
  return items.slice(0, shown).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}
