import { meanPerformance, type Performance, summarizeBacktest } from "@rankfolio/backtest";
import { parallelTasks } from "@rankfolio/core";
import type { Bars } from "@rankfolio/data";
import { engineName } from "@rankfolio/nn";
import { measureSpeed } from "@rankfolio/stockformer";
import { runStockFormerSeed, type SeedResult, type SeedTask, type StockFormerRun } from "./run-seed.js";
import {
  type StockFormerChoices,
  type StockFormerModelId,
  type StockFormerSettings,
  stockFormerSettings,
} from "./settings.js";
import { planStages, sizesOf } from "./stages.js";

export interface StockFormerOptions extends StockFormerChoices, SeedTask {}

/** The figures are means over the runs. */
export interface StockFormerStrategy {
  readonly published: Performance;
  readonly tradable: Performance;
  readonly runs: readonly StockFormerRun[];
}

export interface StockFormerResult {
  readonly strategies: Readonly<Partial<Record<StockFormerModelId, StockFormerStrategy>>>;
  readonly settings: StockFormerSettings;
  /** What did the networks' arithmetic. */
  readonly engine: string;
}

/** Trains StockFormer and its baselines on tradable terms, and scores each on the test period as published and as tradable. */
export async function runStockFormer(bars: Bars, options: StockFormerOptions = {}): Promise<StockFormerResult> {
  const settings = stockFormerSettings(bars, options);
  const engine = await engineName(settings);
  const tasks = parallelTasks(
    options,
    settings.seeds.map((seed) => ({ name: `seed ${seed}` })),
  );
  const bySeed: SeedResult[] = [];
  for (const [index, seed] of settings.seeds.entries()) {
    bySeed.push(await runStockFormerSeed(bars, settings, seed, { ...tasks[index], checkpoints: options.checkpoints }));
  }
  const strategies = settings.models.map((id) => [id, summarized(bySeed.map((runs) => runs[id] as StockFormerRun))]);
  return { strategies: Object.fromEntries(strategies), settings, engine };
}

/** Roughly how long the training of a run would take from the start, by timing a few passes on its device. */
export async function estimateStockFormerSeconds(bars: Bars, choices: StockFormerChoices = {}): Promise<number> {
  const settings = stockFormerSettings(bars, choices);
  const assets = bars.close.symbols.length;
  const work = planStages(settings, assets).stages.reduce((total, stage) => total + stage.work, 0);
  const speed = await measureSpeed(settings.preset.transformer, sizesOf(settings, assets), settings);
  return (settings.seeds.length * work) / speed;
}

function summarized(runs: readonly StockFormerRun[]): StockFormerStrategy {
  const mean = (protocol: "published" | "tradable"): Performance =>
    meanPerformance(runs.map((run) => summarizeBacktest(run[protocol])));
  return { published: mean("published"), tradable: mean("tradable"), runs };
}
