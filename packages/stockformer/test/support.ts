import { syntheticMarket } from "@rankfolio/data";
import { type ExecutorOptions, type ProgramDefinition, withExecutor } from "@rankfolio/nn";
import { prepareTraining } from "@rankfolio/stockformer";

export const transformer = {
  width: 4,
  heads: 2,
  encoderLayers: 1,
  feedForwardWidth: 3,
  feedForward: "per-head",
  dropout: 0.05,
} as const;
export const schedule = { epochs: 1, batchDays: 4, maxBatchesPerEpoch: 2, learningRate: 0.01 };
export const splits = { train: { start: 0, end: 120 }, validation: { start: 120, end: 145 } };
export const bars = syntheticMarket({ seed: 1, assets: 5, days: 170 });

export const trainingOn = (data = bars) =>
  prepareTraining(data, { splits, terms: { costBps: 10 }, windowBars: 4, covarianceBars: 10 });

/** Runs a computation once, and gives its results and the weights that it leaves. */
export const once = (compute: ProgramDefinition["compute"], options: ExecutorOptions = {}) =>
  withExecutor({ seed: 0, ...options }, async (executor) => {
    const program = await executor.compile({ inputs: {}, compute });
    const before = await executor.read();
    return { results: await program.run({}, 0), before, after: await executor.read() };
  });
