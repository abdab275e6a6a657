import { addYears, DAY_MS, epochMs, type Panel, rowOf, rowsIn, sliceRows } from "@rankfolio/data";
import { firstRankableRow, predictPanel } from "@rankfolio/features";
import { BLOCK_YEARS } from "@rankfolio/research";
import { restoreRanker } from "../restore.js";
import type { Signal } from "../signal.js";
import { requireCarry } from "./carry.js";
import { freshMarket } from "./fresh-market.js";
import { rankInputs } from "./inputs.js";
import type { MarketOptions, RankMarket } from "./market.js";
import { joinRows, layered, spliced } from "./splice.js";
import type { RankingRecord } from "./stored.js";
import { listed } from "./symbols.js";
import { tradeScores } from "./trading.js";

/** The features start at a symbol's 314th price. */
const FEATURE_ROWS = 314;
/** With no stored history before them, the slowest averages need about six years to forget where they began. */
const UNAIDED_ROWS = 1500;

/**
 * The positions that a stored strategy takes on the last row of `data`: the backtest's decision on that row, sized
 * with what is known then. `quote` defaults to that of the data that the model learned from.
 */
export async function rankingSignal(record: RankingRecord, data: Panel, options: MarketOptions = {}): Promise<Signal> {
  const { market: fresh, otherPrices, notes } = freshMarket(record, data, options);
  const rowCount = fresh.prices.times.length;
  const time = fresh.prices.times[rowCount - 1];
  if (time < record.liveFrom) {
    throw new RangeError(`The data ends on ${time}, before the model's first decision, on ${record.liveFrom}.`);
  }
  const joined = spliced(record.history, fresh);
  if (rowCount < (joined ? FEATURE_ROWS : UNAIDED_ROWS)) {
    throw new RangeError(
      `The data is too short to warm up: it has ${rowCount} trading rows. Give ${FEATURE_ROWS} that start over a ` +
        `month before ${record.history.prices.times.at(-1)}, where the model's own history ends, or else ${UNAIDED_ROWS}.`,
    );
  }
  const market = joined ?? { ...fresh, periodsPerYear: record.history.periodsPerYear };
  const { times, symbols } = market.prices;
  if (market.carry) requireCarry(record.id, market.carry, { start: times.length - 1, end: times.length });
  const features = rankInputs(market).features(record.features);
  const live = rowsIn(times, { from: record.liveFrom });
  const latest = await predictPanel(restoreRanker(record.model), features, { rows: live });
  if (rowOf(latest, times.length - 1).every(Number.isNaN)) {
    throw new RangeError(`No asset has the ${FEATURE_ROWS} prices that it needs to be ranked on ${time}.`);
  }
  const scores = layered(latest, [latest, record.earlierScores]);
  const from = joined ? record.rules.from : times[firstRankableRow(features)];
  const { weights, events } = tradeScores(
    withNextRow(market),
    padded(scores),
    { ...record.rules, from, to: time },
    "published",
  );
  const ruin = events.find(({ kind }) => kind === "ruined");
  if (ruin) throw new RangeError(`On these prices the strategy lost all its capital on ${ruin.time}. Check that row.`);

  const onLastRow = (panel: Panel, keep: (value: number) => boolean): Record<string, number> => {
    const values = rowOf(panel, panel.times.length - 1);
    return Object.fromEntries(symbols.flatMap((symbol, at) => (keep(values[at]) ? [[symbol, values[at]]] : [])));
  };
  if (time !== data.times.at(-1)) notes.push(`The rows after ${time} are not trading days, or have too few prices.`);
  const ranked = onLastRow(latest, Number.isFinite);
  const living = Object.keys(onLastRow(record.history.prices, Number.isFinite));
  const dropped = living.filter((symbol) => !Object.hasOwn(ranked, symbol));
  if (dropped.length > 0)
    notes.push(`Not ranked on ${time}, being excluded, new or without a price: ${listed(dropped)}.`);
  if (record.features.startsWith("winsorized") && time >= addYears(record.liveFrom, BLOCK_YEARS)) {
    notes.push(`The model learned from rows before ${record.liveFrom}. The backtest would have refitted it by now.`);
  }
  return {
    time,
    weights: onLastRow(weights, (weight) => weight !== 0),
    prices: { ...otherPrices, ...onLastRow(market.prices, Number.isFinite) },
    costBps: record.rules.costBps,
    notes,
  };
}

/** A backtest trades a row only if another follows it. The added row has no bearing on earlier weights. */
function withNextRow(market: RankMarket): RankMarket {
  return { ...market, prices: padded(market.prices), carry: undefined };
}

function padded(panel: Panel): Panel {
  const { length } = panel.times;
  const last = panel.times[length - 1];
  const next = new Date(epochMs(last) + DAY_MS).toISOString().slice(0, 10) + last.slice(10);
  return joinRows(panel, { ...sliceRows(panel, { start: length - 1, end: length }), times: [next] });
}
