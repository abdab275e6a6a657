// A daily job: load a saved model, and turn the latest prices and an account into orders.
// To run alone, it first trains and saves that model on the embedded H.10 rates up to the end of 2023.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { rebalanceOrders } from "rankfolio/backtest";
import { loadRecord, saveRecord } from "rankfolio/core/node";
import { h10Rates } from "rankfolio/data";
import { type RankingRecord, rankCurrencies, rankingRecord, rankingSignal } from "rankfolio/strategies";

const folder = await mkdtemp(join(tmpdir(), "rankfolio-"));
const rates = await h10Rates();

// Once.
const study = await rankCurrencies(rates, { quote: "per-usd", models: ["ridge"], to: "2023-12-31" });
await saveRecord(folder, rankingRecord(study, "ridge"));

// Each day. Your own job reads its inputs with readPrices and readHoldings, from rankfolio/data/node.
const signal = await rankingSignal(await loadRecord<RankingRecord>(folder, "ranking"), rates);
const account = { holdings: { EUR: 200_000, JPY: -30_000_000 }, cash: 1_000_000 };
console.log(`Orders decided on ${signal.time}, in units of each currency`);
console.table(rebalanceOrders({ ...signal, ...account, lotSize: 1000 }));

await rm(folder, { recursive: true });
