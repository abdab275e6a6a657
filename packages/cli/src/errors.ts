import { ModelError } from "@rankfolio/core";
import { ReadError } from "@rankfolio/data";
import { MissingQuoteError } from "@rankfolio/strategies";

/** The library names an option as the subject of "must be", or in quotes after "with". */
const OPTION_MENTION = /^(?:\w+: )?(\w+)(?= must be )|(?<=with )"(\w+)"/g;
const RENAMED = new Map([["k", "top"]]);

/** Ends the process with one message, in which the options that are among `flags` are spelled as flags. */
export function exitWith(error: unknown, flags: readonly string[] = []): never {
  // A reader such as `head` has all that it wants.
  if ((error as NodeJS.ErrnoException).code === "EPIPE") process.exit(0);
  process.stderr.write(`error: ${process.env.RANKFOLIO_DEBUG ? (error as Error).stack : messageOf(error, flags)}\n`);
  process.exit(1);
}

function messageOf(error: unknown, flags: readonly string[]): string {
  if (error instanceof ReadError) return error.messageWith(flagOf);
  if (error instanceof MissingQuoteError) return new MissingQuoteError("--quote").message;
  if (!(error instanceof RangeError || error instanceof ModelError)) {
    return error instanceof Error ? error.message : String(error);
  }
  return error.message.replace(OPTION_MENTION, (mention, subject?: string, quoted?: string) => {
    const option = subject ?? quoted ?? "";
    const flag = flagOf(RENAMED.get(option) ?? option);
    return flags.includes(flag) ? flag : mention;
  });
}

function flagOf(option: string): string {
  return `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}
