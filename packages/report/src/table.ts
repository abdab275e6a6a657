import type { Performance } from "@rankfolio/backtest";
import Table from "cli-table3";

interface Column {
  readonly heading: string;
  readonly figure: keyof Performance;
  readonly digits: number;
}

/** The nine figures of the currency paper's Table 1, then what trading costs depend on. */
export const PERFORMANCE_COLUMNS: readonly Column[] = [
  { heading: "return", figure: "expectedReturn", digits: 3 },
  { heading: "vol", figure: "volatility", digits: 3 },
  { heading: "Sharpe", figure: "sharpe", digits: 3 },
  { heading: "downside", figure: "downsideDeviation", digits: 3 },
  { heading: "drawdown", figure: "maxDrawdown", digits: 3 },
  { heading: "Sortino", figure: "sortino", digits: 3 },
  { heading: "Calmar", figure: "calmar", digits: 3 },
  { heading: "hit", figure: "hitRate", digits: 3 },
  { heading: "P/L", figure: "profitLossRatio", digits: 3 },
  { heading: "total", figure: "totalReturn", digits: 2 },
  { heading: "turnover", figure: "turnover", digits: 2 },
];

const BORDERS = `top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right
  left left-mid mid mid-mid right right-mid`.split(/\s+/);

/** A figure that is undefined, such as the Sharpe ratio of a book that never traded, is "n/a". */
export function formatFigure(value: number, digits: number): string {
  if (!Number.isFinite(value)) return "n/a";
  const text = value.toFixed(digits);
  // A loss too small to show would read "-0.00".
  return Number(text) === 0 ? text.replace("-", "") : text;
}

/** A control character in a symbol would otherwise be a command to the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, "\uFFFD");
}

/** Aligned plain text: the first column to the left and the rest to the right. */
export function textTable(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  const table = new Table({
    head: [...headings],
    chars: { ...Object.fromEntries(BORDERS.map((name) => [name, ""])), middle: "  " },
    style: { head: [], border: [], "padding-left": 0, "padding-right": 0 },
    colAligns: headings.map((_, column) => (column === 0 ? "left" : "right")),
  });
  for (const row of rows) table.push(row.map(printable));
  return table.toString();
}

/** One row of figures for each named strategy. */
export function performanceTable(strategies: Readonly<Record<string, Performance>>): string {
  return textTable(
    ["strategy", ...PERFORMANCE_COLUMNS.map(({ heading }) => heading)],
    Object.entries(strategies).map(([name, performance]) => [
      name,
      ...PERFORMANCE_COLUMNS.map(({ figure, digits }) => formatFigure(performance[figure], digits)),
    ]),
  );
}
