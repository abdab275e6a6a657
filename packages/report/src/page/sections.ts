import { PROTOCOLS } from "@rankfolio/research";
import type { Contents } from "../contents.js";
import type { FigureId } from "../input.js";
import { rollingBars } from "../return-figures.js";
import { attentionChart, decileChart, importanceChart, intervalChart, monthlyChart } from "./category-charts.js";
import type { Chart, Rows, Series } from "./chart.js";
import { figure } from "./figure.js";
import { growthChart, lineChart, trainingChart } from "./line-charts.js";
import type { Markup } from "./markup.js";
import { SERIES_COLORS } from "./style.js";

/** The one that counts is in colour, and its foil in grey. */
function pair(foil: string, main: string): Series[] {
  return [
    { name: foil, color: "var(--foil)" },
    { name: main, color: "var(--series-0)" },
  ];
}

/** The charts that hold every strategy. */
export function comparisons({ figures, audit }: Contents): Markup[] {
  const { best } = audit;
  const names = [best, ...Object.keys(audit.strategies).filter((name) => name !== best)];
  const series = names.map((name, index) => ({
    name,
    color: `var(--series-${index % SERIES_COLORS})`,
    isDashed: index >= SERIES_COLORS,
  }));
  const growth = PROTOCOLS.map((protocol) => {
    const rows = figures["cumulative-returns"].filter((row) => row.protocol === protocol);
    const note = "The growth of 1, on a log scale.";
    return figure(`Cumulative returns, as ${protocol}`, note, growthChart(rows, series, best));
  });
  const byCost = lineChart(figures["sharpe-by-cost"], {
    x: "costBps",
    y: "sharpe",
    by: "strategy",
    series,
    lead: best,
    level: 0,
    xScale: { label: "basis points a trade", labelArrow: false, labelAnchor: "center" },
  });
  const intervals = intervalChart(figures["sharpe-intervals"], pair("published", "tradable"));
  return [
    ...growth,
    figure("Sharpe ratio against cost", "The tradable positions, with other costs.", byCost),
    figure("Sharpe ratio and its uncertainty", "With 95% intervals from a block bootstrap.", intervals),
  ];
}

/** The charts of one strategy, as each applies. */
export function details({ figures, audit, diagnostics }: Contents, strategy: string): Markup[] {
  const rowsOf = (id: FigureId): Rows => figures[id].filter((row) => row.strategy === strategy);
  const one = (id: FigureId, title: string, note: string, draw: (rows: Rows) => Chart): Markup[] =>
    rowsOf(id).length > 0 ? [figure(title, note, draw(rowsOf(id)))] : [];
  const byModel = (id: FigureId): [string, Rows][] =>
    [...new Set(rowsOf(id).map(({ model }) => String(model)))].map((name) => [
      name,
      rowsOf(id).filter(({ model }) => model === name),
    ]);
  const overTime = { x: "date", level: 0 };
  const bothWays = { ...overTime, by: "protocol", series: pair("published", "tradable") };
  const timings = pair("next bar", "a bar late");
  const source = diagnostics[strategy]?.source ?? "";
  const bars = rollingBars(audit.evidence.runs[strategy][0].tradable);
  return [
    ...one("drawdowns", "Drawdowns", "The fall from the highest value so far.", (rows) =>
      lineChart(rows, { ...bothWays, y: "drawdown", yScale: { tickFormat: "~%" } }),
    ),
    ...one("rolling-sharpe", "Rolling Sharpe ratio", `Over the latest ${bars} bars, annualised.`, (rows) =>
      lineChart(rows, { ...bothWays, y: "sharpe" }),
    ),
    ...one("monthly-returns", "Monthly returns", "Tradable, in per cent.", monthlyChart),
    ...one(
      "return-by-decile",
      "Return by score decile",
      "Basis points a bar above the mean of the scored assets.",
      (rows) => decileChart(rows, timings),
    ),
    ...one("rank-ic", "IC over time", "The rank correlation of scores with later returns, by period.", (rows) =>
      lineChart(rows, { x: "period", y: "rankIc", by: "timing", series: timings, level: 0 }),
    ),
    ...one("exposure", "Exposure", "Mean tradable positions, as a multiple of capital.", (rows) =>
      lineChart(rows, { ...overTime, y: "exposure", by: "kind", series: pair("net", "gross") }),
    ),
    ...one("turnover", "Turnover", "Mean value traded in a bar, as a multiple of capital.", (rows) =>
      lineChart(rows, { ...overTime, y: "turnover", by: "strategy", series: pair("", strategy).slice(1) }),
    ),
    ...one(
      "feature-importance",
      "Feature importance",
      `The rank correlation that the scores lose when a feature is shuffled. ${source}`,
      importanceChart,
    ),
    ...byModel("attention").map(([name, rows]) =>
      figure(
        `Attention: ${name}`,
        `Mean weights in the first layer; place 1 is the base ranker's most extreme. ${source}`,
        attentionChart(rows),
      ),
    ),
    ...byModel("training-curves").map(([name, rows]) =>
      figure(
        `Training: ${name}`,
        `${rows.some(({ split }) => split === "train") ? "The" : "The validation"} ${rows[0].measure}; the dotted line marks the weights kept. ${source}`,
        trainingChart(rows, pair("train", "validation")),
      ),
    ),
  ];
}
