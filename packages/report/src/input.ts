import type { Performance } from "@rankfolio/backtest";
import type { Audit, Diagnostics, Protocol } from "@rankfolio/research";

export interface ReportOptions {
  /** Default "Backtest report". */
  readonly title?: string;
  /** Lines under the title, such as the source of the data. */
  readonly notes?: readonly string[];
  /** Plain data that says how the run was made. */
  readonly settings?: object;
  /** What each protocol means in this run. */
  readonly protocols?: Readonly<Record<Protocol, string>>;
  /** The figures of the tables. Default: the mean of `summarizeBacktest` over each strategy's runs. */
  readonly performance?: Readonly<Record<string, Readonly<Record<Protocol, Performance>>>>;
  /** What the models learned, by strategy. */
  readonly diagnostics?: Readonly<Record<string, Diagnostics>>;
}

export type Evidence = Audit["evidence"];

export type Row = Readonly<Record<string, string | number>>;

export const FIGURE_IDS = [
  "cumulative-returns",
  "sharpe-by-cost",
  "sharpe-intervals",
  "drawdowns",
  "rolling-sharpe",
  "monthly-returns",
  "return-by-decile",
  "rank-ic",
  "exposure",
  "turnover",
  "feature-importance",
  "attention",
  "training-curves",
] as const;

export type FigureId = (typeof FIGURE_IDS)[number];

/** The numbers behind each chart. Every row names its strategy. */
export type Figures = Readonly<Record<FigureId, readonly Row[]>>;
