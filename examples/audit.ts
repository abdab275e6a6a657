// Audits two pipelines of one's own, one of them with a leak, and writes a report on the other.
import { tmpdir } from "node:os";
import { join } from "node:path";
import { topBottom } from "rankfolio/backtest";
import { mapColumns, type Panel, syntheticMarket } from "rankfolio/data";
import { percentChange } from "rankfolio/features";
import { auditText } from "rankfolio/report";
import { writeReport } from "rankfolio/report/node";
import { audit, type Stages } from "rankfolio/research";

const prices = syntheticMarket({ seed: 0 }).close;
const trading = { costBps: 5 };

function momentum(known: Panel): Stages {
  const scores = { month: percentChange(known, 21), quarter: percentChange(known, 63) };
  return {
    scores,
    weights: { month: topBottom(scores.month, { k: 3 }), quarter: topBottom(scores.quarter, { k: 3 }) },
  };
}

/** Buys what is far below its peak, but the peak is that of the whole sample. */
function bargains(known: Panel): Stages {
  const discount = mapColumns(known, (series) => {
    const peak = Math.max(...series);
    return series.map((price) => 1 - price / peak);
  });
  return { discount, weights: topBottom(discount, { k: 3 }) };
}

const leaky = await audit({ data: prices, pipeline: bargains, trading });
console.log(`${leaky.answers[0].sentences.join("\n")}\n`);

// The idea that was dropped above was a trial too.
const result = await audit({ data: prices, pipeline: momentum, trading, otherTrials: 1 });
console.log(auditText(result));

const folder = process.argv[2] ?? join(tmpdir(), "rankfolio-audit");
console.log(`\nWrote ${await writeReport(folder, result, { title: "Momentum on a synthetic market" })}`);
