import type { TradingOptions } from "@rankfolio/backtest";
import { deriveSeed, type RowRange, requireInteger, requireNumber, requirePositive } from "@rankfolio/core";
import { type Bars, checkBars, sliceRows } from "@rankfolio/data";
import { firstInputRow, fitBarScaling } from "@rankfolio/features";
import {
  type ExecutionOptions,
  type TrainedNetwork,
  type TrainingCheckpoint,
  type TrainNetworkOptions,
  trainNetwork,
} from "@rankfolio/nn";
import { Market, mapFields } from "./market.js";
import { checkSplits, type Splits } from "./splits.js";

/** The fee and the exchange's rules, as plain data. */
export interface Terms extends Pick<TradingOptions, "costBps" | "initialCash" | "zeroVolume" | "maxGapBars"> {
  readonly lotShares?: number;
  readonly priceLimit?: number;
}

/** Keeps the latest checkpoint of each stage. A recipe is plain data: all that decides the stage, its bars included. */
export interface Checkpoints {
  load(name: string, recipe: object): Promise<unknown>;
  save(name: string, recipe: object, checkpoint: unknown): Promise<void>;
}

export interface TrainingSetup extends ExecutionOptions {
  readonly splits: Splits;
  readonly terms: Terms;
  /** Default 60. */
  readonly windowBars?: number;
  /** Default 252. */
  readonly covarianceBars?: number;
  /** Default 0. */
  readonly seed?: number;
  readonly checkpoints?: Checkpoints;
}

/** What every stage learns from. Its market ends with the validation period, so no stage can see the test. */
export interface Training {
  readonly market: Market;
  readonly train: RowRange;
  readonly validation: RowRange;
  readonly terms: Terms;
  readonly seed: number;
  readonly execution: ExecutionOptions;
  readonly checkpoints?: Checkpoints;
}

/** Checks the bars and the splits, and fits the scaling on the training rows. */
export function prepareTraining(bars: Bars, setup: TrainingSetup): Training {
  const { splits, terms, windowBars = 60, covarianceBars = 252, seed = 0, device, threads, checkpoints } = setup;
  const firstRow = firstInputRow({ windowBars, covarianceBars });
  requireInteger("seed", seed, 0);
  requireNumber("costBps", terms.costBps, 0, 9999);
  checkBars(bars);
  checkSplits(splits, bars.close.times, firstRow);
  const { validation } = splits;
  const train = { start: Math.max(splits.train.start, firstRow), end: splits.train.end };
  const known = mapFields(bars, (panel) => sliceRows(panel, { start: 0, end: validation.end }));
  const scaling = fitBarScaling(known, { rows: train, windowBars, covarianceBars });
  const market = new Market(known, { symbols: bars.close.symbols, scaling });
  return { market, train, validation, terms, seed, execution: { device, threads }, checkpoints };
}

/** The options with which a trainer seeds, saves and resumes one stage. */
export async function stageOptions<Checkpoint>(
  training: Training,
  name: string,
  settings: object,
): Promise<
  ExecutionOptions & { seed: number; resume?: Checkpoint; onCheckpoint?: (checkpoint: Checkpoint) => Promise<void> }
> {
  const { market, train, validation, seed, execution, checkpoints } = training;
  const recipe = { settings, bars: market.bars, scaling: market.inputs.scaling, train, validation, seed };
  return {
    ...execution,
    seed: deriveSeed(seed, name),
    resume: (await checkpoints?.load(name, recipe)) as Checkpoint | undefined,
    onCheckpoint: checkpoints && ((checkpoint) => checkpoints.save(name, recipe, checkpoint)),
  };
}

/** How a network is trained on days. The epoch with the lowest validation loss is kept. */
export interface Schedule {
  /** 0 leaves the network with its first, random weights. */
  readonly epochs: number;
  readonly batchDays: number;
  readonly learningRate: number;
  /** The rate halves after each of these epochs. */
  readonly halveAfterEpochs?: readonly number[];
  /** Cuts each epoch short. */
  readonly maxBatchesPerEpoch?: number;
  /** Days in one pass, where a whole batch would take too much memory. */
  readonly passDays?: number;
}

export function checkSchedule(name: string, schedule: Schedule): void {
  const { epochs, batchDays, learningRate, maxBatchesPerEpoch = 1, passDays = 1 } = schedule;
  requireInteger(`${name}.epochs`, epochs, 0);
  requirePositive(`${name}.learningRate`, learningRate);
  for (const [key, count] of Object.entries({ batchDays, maxBatchesPerEpoch, passDays })) {
    requireInteger(`${name}.${key}`, count, 1);
  }
}

type Network<Input extends string> = Pick<
  TrainNetworkOptions<Input>,
  "inputs" | "loss" | "train" | "validation" | "signal" | "onProgress"
>;

/** Trains one network as the stage `name`. `settings` is all that decides it, its schedule included. */
export async function fitStage<Input extends string>(
  training: Training,
  name: string,
  settings: { readonly schedule: Schedule },
  network: Network<Input>,
): Promise<TrainedNetwork> {
  checkSchedule(name, settings.schedule);
  const { epochs, batchDays, passDays, learningRate, halveAfterEpochs = [], maxBatchesPerEpoch } = settings.schedule;
  const common = { ...network, batchSize: batchDays, passSize: passDays };
  const stage = await stageOptions<TrainingCheckpoint>(training, name, settings);
  if (epochs === 0) {
    const standStill = { maxEpochs: 1, maxBatchesPerEpoch: 1, learningRate: () => 0, validation: undefined };
    return trainNetwork({ ...common, ...stage, ...standStill });
  }
  return trainNetwork({
    ...common,
    ...stage,
    maxEpochs: epochs,
    patienceEpochs: epochs,
    maxBatchesPerEpoch,
    learningRate: (epoch) => learningRate / 2 ** halveAfterEpochs.filter((last) => epoch >= last).length,
  });
}
