import { ReadError } from "@rankfolio/data";
import { MissingQuoteError } from "@rankfolio/strategies";

/** Ends the process with one message, in which options are spelled as flags. */
export function exitWith(error: unknown): never {
  // A reader such as `head` has all that it wants.
  if ((error as NodeJS.ErrnoException).code === "EPIPE") process.exit(0);
  process.stderr.write(`error: ${process.env.RANKFOLIO_DEBUG ? (error as Error).stack : messageOf(error)}\n`);
  process.exit(1);
}

function messageOf(error: unknown): string {
  if (error instanceof ReadError) return error.messageWith(flagOf);
  if (error instanceof MissingQuoteError) return new MissingQuoteError("--quote").message;
  return error instanceof Error ? error.message : String(error);
}

function flagOf(option: string): string {
  return `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}
