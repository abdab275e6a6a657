import { createHash } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { requireInteger, requireNumber } from "@rankfolio/core";
import retry from "p-retry";
import { bisArea, POLICY_RATE_CURRENCIES } from "../currency.js";
import { MAX_FILE_BYTES } from "../limits.js";
import type { Panel } from "../panel.js";
import { parsePanel, parsePrices } from "../parse.js";
import { ReadError, tooLarge } from "../read/error.js";
import type { PanelReading, PricesReading } from "../read/readings.js";
import { requireTime } from "../time.js";
import { writeWhole } from "./write.js";

export interface BisOptions {
  /** ISO codes. The default is the 30 currencies of the currency-ranking paper, and for policy rates also USD. */
  readonly currencies?: readonly string[];
  /** The first date. The default is 1999-01-01. */
  readonly from?: string;
  /** The default is rankfolio in $XDG_CACHE_HOME or ~/.cache. */
  readonly cacheDir?: string;
  /** An older copy is downloaded again. The default is 12. */
  readonly maxAgeHours?: number;
  /** For each attempt, body included. The default is two minutes. */
  readonly timeoutMs?: number;
  /** Further attempts after status 500 or 503. The default is 3. */
  readonly retries?: number;
  /** The first wait, which then doubles. The default is a second. */
  readonly retryDelayMs?: number;
  readonly baseUrl?: string;
  readonly signal?: AbortSignal;
}

const PAPER_CURRENCIES =
  `AUD BRL CAD CHF CLP COP CZK EUR GBP HKD HUF IDR ILS INR JPY KRW MXN MYR NOK NZD PEN PHP PLN RUB
  SEK SGD THB TRY TWD ZAR`.split(/\s+/);
const CREDIT = "Source: Bank for International Settlements.";

/** Daily rates per US dollar from the Bank for International Settlements. */
export async function downloadBisRates(options: BisOptions = {}): Promise<PricesReading> {
  const currencies = checkedCodes(options.currencies ?? PAPER_CURRENCIES);
  // Without the areas, every member of the euro would bring a series of its own.
  const series = `WS_XRU/D.${currencies.map(bisArea).join("+")}.${currencies.join("+")}.A`;
  const reading = await download(series, options, (text, name) => parsePrices(text, { name }));
  return { ...reading, notes: [...reading.notes, ...absences(currencies, reading.prices), CREDIT] };
}

/** Central banks' policy rates in per cent a year, by currency. A day without a published rate is NaN. */
export async function downloadBisPolicyRates(options: BisOptions = {}): Promise<PanelReading> {
  const currencies = checkedCodes(options.currencies ?? [...PAPER_CURRENCIES, "USD"]);
  const published = currencies.filter((currency) => POLICY_RATE_CURRENCIES.includes(currency));
  if (published.length === 0) throw new RangeError(`The BIS has no policy rate for ${currencies.join(", ")}.`);
  const series = `WS_CBPOL/D.${published.map(bisArea).join("+")}`;
  const { panel, notes } = await download(series, options, (text, name) => parsePanel(text, { name }));
  return { panel, notes: [...notes, ...absences(currencies, panel), CREDIT] };
}

function checkedCodes(currencies: readonly string[]): readonly string[] {
  if (currencies.length > 0 && currencies.every((code) => /^[A-Z]{3}$/.test(code))) return currencies;
  throw new RangeError(`currencies must be ISO codes such as JPY, but is ${JSON.stringify(currencies)}.`);
}

function absences(currencies: readonly string[], { symbols }: Panel): string[] {
  const absent = currencies.filter((currency) => !symbols.includes(currency));
  return absent.length > 0 ? [`The BIS has no series for ${absent.join(", ")}.`] : [];
}

/** Only an answer that arrived whole and could be read is cached. */
async function download<Reading>(
  series: string,
  options: BisOptions,
  parse: (text: string, name: string) => Reading,
): Promise<Reading> {
  const { from = "1999-01-01", maxAgeHours = 12, baseUrl = "https://stats.bis.org/api/v1" } = options;
  const { cacheDir = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "rankfolio") } = options;
  requireTime("from", from);
  if (maxAgeHours !== Infinity) requireNumber("maxAgeHours", maxAgeHours, 0);
  const url = `${baseUrl.replace(/\/$/, "")}/data/${series}/all?startPeriod=${from}&detail=dataonly`;
  const path = join(cacheDir, `bis-${createHash("sha256").update(url).digest("hex").slice(0, 16)}.csv`);
  const cached = await stat(path).catch(() => undefined);
  if (cached && Math.max(0, Date.now() - cached.mtimeMs) < maxAgeHours * 3_600_000) {
    try {
      return parse(await readFile(path, "utf8"), path);
    } catch (error) {
      // Something else changed the copy, and a new download mends it.
      if (!(error instanceof ReadError)) throw error;
    }
  }
  const text = await fetchText(
    url,
    options,
    cached ? `An earlier download can be read from ${path}.` : "Try again later, or download a file from data.bis.org.",
  );
  const reading = parse(text, url);
  await writeWhole(path, [text]);
  return reading;
}

async function fetchText(url: string, options: BisOptions, advice: string): Promise<string> {
  const { timeoutMs = 120_000, retries = 3, retryDelayMs = 1000, signal } = options;
  requireInteger("timeoutMs", timeoutMs, 1, 2 ** 31 - 1);
  requireInteger("retries", retries, 0);
  requireNumber("retryDelayMs", retryDelayMs, 0);
  let status = 0;
  const attempt = async (): Promise<string> => {
    status = 0;
    const deadline = AbortSignal.timeout(timeoutMs);
    const response = await fetch(url, {
      headers: { Accept: "application/vnd.sdmx.data+csv;version=1.0.0" },
      signal: signal ? AbortSignal.any([signal, deadline]) : deadline,
    });
    status = response.status;
    if (status !== 200) {
      await response.body?.cancel();
      throw new Error(`the server answered with status ${status}`);
    }
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body as unknown as AsyncIterable<Uint8Array>) {
      size += chunk.length;
      if (size > MAX_FILE_BYTES) throw tooLarge(url);
      chunks.push(chunk);
    }
    deadline.throwIfAborted();
    return Buffer.concat(chunks).toString();
  };
  try {
    return await retry(attempt, {
      retries,
      minTimeout: retryDelayMs,
      signal,
      shouldRetry: () => status === 500 || status === 503,
    });
  } catch (error) {
    signal?.throwIfAborted();
    const { name, message, cause } = error as Error;
    const reason =
      name === "TimeoutError" ? `no whole answer came in ${timeoutMs / 1000} s` : (cause as Error)?.message || message;
    throw new Error(`Could not download ${url}: ${reason}. ${advice}`, { cause: error });
  }
}
