import type { AuditSummary } from "@rankfolio/research";
import { formatFigure, printable, textTable } from "./table.js";

export const AUDIT_HEADINGS = [
  "strategy",
  "published",
  "late",
  "tradable",
  "95% interval",
  "seeds",
  "deflated",
  "break-even bp",
];

export const AUDIT_TITLE = "Sharpe ratios: as published, traded late, and also after costs";

/** One row of `AUDIT_HEADINGS` for each strategy. */
export function auditRows({ strategies }: AuditSummary): string[][] {
  const span = (low: number, high: number): string =>
    Number.isFinite(low + high) ? `${formatFigure(low, 2)} to ${formatFigure(high, 2)}` : "n/a";
  return Object.entries(strategies).map(([name, { published, tradable, lateSharpe, breakEvenBps }]) => {
    const { sharpe, sharpeBySeed, deflated } = tradable;
    return [
      name,
      ...[published.sharpe.estimate, lateSharpe, sharpe.estimate].map((ratio) => formatFigure(ratio, 2)),
      span(sharpe.low, sharpe.high),
      sharpeBySeed.length > 1 ? span(Math.min(...sharpeBySeed), Math.max(...sharpeBySeed)) : "one",
      Number.isFinite(deflated.probability) ? `${formatFigure(100 * deflated.probability, 0)}%` : "n/a",
      breakEvenBps <= 0 ? "none" : formatFigure(breakEvenBps, 1),
    ];
  });
}

/** The audit for a terminal: its table, its answers, and last its verdict. */
export function auditText(audit: AuditSummary): string {
  const { verdict, answers } = audit;
  const section = (heading: string, sentences: readonly string[]): string =>
    [heading, ...sentences].map(printable).join("\n  ");
  return [
    `${AUDIT_TITLE}\n${textTable(AUDIT_HEADINGS, auditRows(audit))}`,
    ...answers.map(({ question, sentences }) => section(question, sentences)),
    section(`Verdict: ${verdict.headline}`, verdict.reasons),
  ].join("\n\n");
}
