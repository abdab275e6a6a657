// Trains StockFormer, saves it, loads it, and asks it what to hold next.
// Usage: npx tsx examples/stockformer.ts [bars.csv]
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadRecord, saveRecord } from "rankfolio/core/node";
import { syntheticMarket } from "rankfolio/data";
import { readBars } from "rankfolio/data/node";
import { performanceTable } from "rankfolio/report";
import { type TraderRecord, trader } from "rankfolio/stockformer";
import { runStockFormer } from "rankfolio/strategies";

const [file] = process.argv.slice(2);
if (!file) console.log("No file given: using a synthetic market with a planted trend.");
const bars = file ? (await readBars(file)).bars : syntheticMarket({ seed: 0 });

const { strategies } = await runStockFormer(bars, { models: ["buy-and-hold", "top-k", "stockformer"] });
const tradable = Object.entries(strategies).map(([id, strategy]) => [id, strategy.tradable]);
console.log(performanceTable(Object.fromEntries(tradable)));

const folder = await mkdtemp(join(tmpdir(), "stockformer-"));
await saveRecord(folder, strategies.stockformer?.runs[0].record as TraderRecord);
const agent = trader(await loadRecord<TraderRecord>(folder));
const { time, weights, cash } = await agent.nextWeights(bars, { holdings: { [agent.symbols[0]]: 0.25 } });
console.log(`\nSaved in ${folder}. Weights to hold after ${time}, beside ${cash.toFixed(3)} in cash:`);
for (const [symbol, weight] of Object.entries(weights)) console.log(symbol, weight.toFixed(3));
