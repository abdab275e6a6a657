import { readBars } from "@rankfolio/data/node";
import type { StockFormerRecord } from "@rankfolio/stockformer";
import { runStockFormer, STOCKFORMER_PRESETS } from "@rankfolio/strategies";
import { expect, test } from "vitest";
import { describeWithShared, sharedPath } from "../../../test/support/shared.js";

const { paper } = STOCKFORMER_PRESETS;
/** The forecast branches add up a batch one day at a time, so its size changes the time and not the memory. */
const forecastBatchDays = Number(process.env.RANKFOLIO_FORECAST_BATCH_DAYS ?? 2);

const shortened = (branch, batchDays: number) => ({
  ...branch,
  schedule: { ...branch.schedule, epochs: 4, maxBatchesPerEpoch: 50, batchDays },
});

describeWithShared("the paper's networks on the Chinese set", () => {
  test("lower their losses over 200 steps of each phase", async () => {
    const { bars } = await readBars(sharedPath("data/csi88.csv.gz"));
    const { strategies } = await runStockFormer(bars, {
      ...{ trainFrom: "2011-01-17", validateFrom: "2018-01-02", testFrom: "2018-02-09", to: "2018-02-28" },
      models: ["stockformer"],
      preset: {
        ...paper,
        relation: shortened(paper.relation, 32),
        short: shortened(paper.short, forecastBatchDays),
        long: shortened(paper.long, forecastBatchDays),
        agent: { ...paper.agent, sac: { ...paper.agent.sac, steps: 300, roundSteps: 50 } },
      },
    });
    const { branches, history } = strategies.stockformer.runs[0].record as StockFormerRecord;
    const losses = {
      ...Object.fromEntries(
        Object.entries(branches).map(([name, { history }]) => [name, history.map(({ train }) => train)]),
      ),
      critics: history.map(({ criticLoss }) => criticLoss),
    };
    const held = Object.values(branches).map(({ history }) => history.map(({ validation }) => validation));
    console.log(JSON.stringify({ losses, held }), `peak memory ${process.resourceUsage().maxRSS / 1024} MB`);
    for (const values of Object.values(losses)) expect(values[3]).toBeLessThan(values[0]);
  });
});
