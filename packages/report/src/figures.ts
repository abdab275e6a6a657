import type { BacktestResult } from "@rankfolio/backtest";
import { type Audit, type Diagnostics, PROTOCOLS, type TestedRun } from "@rankfolio/research";
import { FIGURE_IDS, type FigureId, type Figures, type ReportOptions, type Row } from "./input.js";
import * as returns from "./return-figures.js";
import { scoreRows } from "./score-figures.js";

type FigureRows = Partial<Record<FigureId, Row[]>>;

const COST_RANGE = 2.5;
const LEAST_HIGHEST_BPS = 5;

export function figuresOf({ evidence, strategies }: Audit, { diagnostics = {} }: ReportOptions): Figures {
  const { prices, runs } = evidence;
  const paid = Object.values(runs).map(([run]) => returns.paidBps(run.tradable) || 0);
  const highestBps = Math.max(LEAST_HIGHEST_BPS, Math.round(COST_RANGE * Math.max(...paid)));
  const byStrategy = Object.entries(runs).map(([strategy, own]) => {
    const { deciles, ics } = scoreRows(own, prices);
    const figures: FigureRows = {
      ...tradingFigures(own, prices.times, highestBps),
      "sharpe-intervals": PROTOCOLS.map((protocol) => {
        const { estimate, low, high } = strategies[strategy][protocol].sharpe;
        return { protocol, sharpe: estimate, low, high };
      }),
      "return-by-decile": deciles,
      "rank-ic": ics,
      ...modelFigures(diagnostics[strategy] ?? {}),
    };
    return { strategy, figures };
  });
  const rowsOf = (id: FigureId): Row[] =>
    byStrategy.flatMap(({ strategy, figures }) => (figures[id] ?? []).map((row) => ({ strategy, ...row })));
  return Object.fromEntries(FIGURE_IDS.map((id) => [id, rowsOf(id)])) as Record<FigureId, Row[]>;
}

function tradingFigures(runs: readonly TestedRun[], times: readonly string[], highestBps: number): FigureRows {
  const tradable = runs.map((run) => run.tradable);
  const endOf = (result: BacktestResult): string => times[times.indexOf(result.times[result.times.length - 1]) + 1];
  const bothWays = (rowsOf: (results: BacktestResult[], endTime: string) => Row[]): Row[] =>
    PROTOCOLS.flatMap((protocol) => {
      const results = runs.map((run) => run[protocol]);
      return rowsOf(results, endOf(results[0])).map((row) => ({ protocol, ...row }));
    });
  return {
    "cumulative-returns": bothWays(returns.growthRows),
    drawdowns: bothWays(returns.drawdownRows),
    "rolling-sharpe": bothWays(returns.rollingSharpeRows),
    "sharpe-by-cost": returns.costRows(tradable, highestBps),
    "monthly-returns": returns.monthlyRows(tradable, endOf(tradable[0])),
    exposure: returns.exposureRows(tradable),
    turnover: returns.turnoverRows(tradable),
  };
}

function modelFigures({ importance = {}, attention = {}, training = [] }: Diagnostics): FigureRows {
  return {
    "feature-importance": Object.entries(importance).map(([feature, value]) => ({ feature, importance: value })),
    attention: Object.entries(attention).flatMap(([model, rows]) =>
      rows.flatMap((weights, from) => weights.map((weight, to) => ({ model, from: from + 1, to: to + 1, weight }))),
    ),
    "training-curves": training.flatMap(({ name, unit, measure, points, kept }) =>
      (["train", "validation"] as const).flatMap((split) =>
        points.flatMap((point, index) => {
          const value = point[split];
          return value === undefined
            ? []
            : [{ model: name, measure, split, unit, at: point.at, value, kept: Number(index === kept) }];
        }),
      ),
    ),
  };
}
