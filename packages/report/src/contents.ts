import { meanPerformance, type Performance, summarizeBacktest } from "@rankfolio/backtest";
import type { Audit, Protocol } from "@rankfolio/research";
import manifest from "../package.json" with { type: "json" };
import { figuresOf } from "./figures.js";
import type { Evidence, Figures, ReportOptions } from "./input.js";

/** What it takes to make the run again. */
interface Provenance {
  readonly version: string;
  /** SHA-256 of the data's names, times, symbols and values. The layout of the file that held them plays no part. */
  readonly dataHash: string;
  readonly seeds: readonly number[];
  readonly settings: object;
}

/** All that a report shows. */
export interface Contents extends Required<Omit<ReportOptions, "settings">> {
  readonly audit: Audit;
  readonly provenance: Provenance;
  readonly figures: Figures;
}

const PROTOCOL_TEXTS = {
  published: "As published: traded at the price that gave the signal, free of costs",
  tradable: "As tradable: traded later, after costs",
};

export async function contentsOf(audit: Audit, options: ReportOptions): Promise<Contents> {
  if (!audit?.evidence)
    throw new TypeError("A report needs the result of audit() itself; its JSON lacks the backtests.");
  const { runs, data } = audit.evidence;
  const {
    title = "Backtest report",
    notes = [],
    settings = {},
    protocols = PROTOCOL_TEXTS,
    diagnostics = {},
  } = options;
  const seeds = [...new Set(Object.values(runs).flatMap((own) => own.map(({ seed }) => seed)))];
  const figuresFor = (name: string, protocol: Protocol): Performance =>
    options.performance?.[name]?.[protocol] ??
    meanPerformance(runs[name].map((run) => summarizeBacktest(run[protocol])));
  const performance = Object.fromEntries(
    Object.keys(runs).map((name) => [
      name,
      { published: figuresFor(name, "published"), tradable: figuresFor(name, "tradable") },
    ]),
  );
  const provenance = { version: manifest.version, dataHash: await hashOf(data), seeds, settings };
  return {
    title,
    notes,
    protocols,
    diagnostics,
    performance,
    audit,
    provenance,
    figures: figuresOf(audit, options),
  };
}

async function hashOf(data: Evidence["data"]): Promise<string> {
  const parts = Object.keys(data)
    .sort()
    .flatMap((name) => {
      const { times, symbols, values } = data[name];
      // A NaN can be any of many bit patterns.
      return [
        JSON.stringify([name, times, symbols]),
        Float64Array.from(values, (value) => (Number.isNaN(value) ? -Infinity : value)),
      ];
    });
  const digest = await crypto.subtle.digest("SHA-256", await new Blob(parts).arrayBuffer());
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
