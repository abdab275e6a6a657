import { ModelError } from "@rankfolio/core";
import { columnOf, emptyPanel, type Panel, rowOf, rowsIn, sliceRows } from "@rankfolio/data";
import { percentChange } from "@rankfolio/features";
import { ic } from "@rankfolio/metrics";
import type { RankMarket } from "./market.js";
import { listed } from "./symbols.js";

/** A file's first rows may be kept or filled otherwise than they were with earlier rows in view. */
const SEAM_ROWS = 26;
const MONTH_BARS = 21;
const LEAST_AGREEMENT = 0.5;
/** One symbol is judged on no fewer monthly returns than this, and not if they are so small as to be rounding. */
const SYMBOL_ROWS = 63;
const PEGGED_MOVE = 0.02;

/**
 * Fresh prices, preceded by the stored history that they lack, or undefined if the two do not overlap. The history
 * is rescaled to meet them, since a split or a dividend restates every earlier adjusted price.
 */
export function spliced(history: RankMarket, fresh: RankMarket): RankMarket | undefined {
  const stored = history.prices;
  const storedRows = new Map(stored.times.map((time, row) => [time, row]));
  const shared = fresh.prices.times.flatMap((time, row) => (storedRows.has(time) ? [row] : []));
  const seamAt = shared.findIndex((row) => row >= SEAM_ROWS);
  if (seamAt < 0) return undefined;
  const before = pickRows(
    stored,
    shared.map((row) => storedRows.get(fresh.prices.times[row]) as number),
  );
  const now = pickRows(fresh.prices, shared);
  requireAgreement(before, now);

  const seam = now.times[seamAt];
  const head = sliceRows(stored, { start: 0, end: storedRows.get(seam) as number });
  const scales = stored.symbols.map((symbol) => {
    const earlier = columnOf(before, symbol);
    return (
      columnOf(now, symbol)
        .map((price, row) => price / earlier[row])
        .find((scale, row) => row >= seamAt && Number.isFinite(scale)) ?? 1
    );
  });
  const rescaled = { ...head, values: head.values.map((price, cell) => price * scales[cell % scales.length]) };
  const prices = joinRows(rescaled, sliceRows(fresh.prices, rowsIn(fresh.prices.times, { from: seam })));
  const absent = stored.symbols.flatMap((symbol, at) =>
    columnOf(fresh.prices, symbol).every(Number.isNaN) ? [at] : [],
  );
  restoreAbsent(prices, stored, absent);
  const delistings = new Map(
    [...(history.delistings ?? []), ...(fresh.delistings ?? [])].map((one) => [one.symbol, one]),
  );
  return {
    prices,
    // Rates are not restated, and a fresh file of them may be short, so the stored ones win.
    carry: history.carry && fresh.carry && layered(prices, [fresh.carry, history.carry]),
    delistings: history.delistings || fresh.delistings ? [...delistings.values()] : undefined,
    periodsPerYear: history.periodsPerYear,
  };
}

/** The layers' rows, placed by their times on the axes of `on`. Later layers cover earlier ones. */
export function layered(on: Panel, layers: readonly Panel[]): Panel {
  const result = emptyPanel(on);
  const rows = new Map(on.times.map((time, row) => [time, row]));
  for (const layer of layers) {
    layer.times.forEach((time, index) => {
      const row = rows.get(time);
      if (row !== undefined) rowOf(result, row).set(rowOf(layer, index));
    });
  }
  return result;
}

export function joinRows(head: Panel, tail: Panel): Panel {
  const joined = emptyPanel({ times: [...head.times, ...tail.times], symbols: head.symbols });
  joined.values.set(head.values);
  joined.values.set(tail.values, head.values.length);
  return joined;
}

function pickRows(panel: Panel, rows: readonly number[]): Panel {
  const picked = emptyPanel({ times: rows.map((row) => panel.times[row]), symbols: panel.symbols });
  rows.forEach((row, index) => {
    rowOf(picked, index).set(rowOf(panel, row));
  });
  return picked;
}

/** A file of today's survivors would change the book's past returns, and so its leverage. The last row stays theirs. */
function restoreAbsent(market: Panel, stored: Panel, absent: readonly number[]): void {
  if (absent.length === 0) return;
  const known = layered(market, [stored]);
  for (let row = 0; row < market.times.length - 1; row++) {
    for (const column of absent) rowOf(market, row)[column] = rowOf(known, row)[column];
  }
}

/** Monthly returns, since another vendor's fixing time changes daily ones a good deal. */
function requireAgreement(stored: Panel, fresh: Panel): void {
  const [before, now] = [stored, fresh].map((prices) => percentChange(prices, MONTH_BARS));
  const overall = agreementOf(before.values, now.values, 1);
  if (overall < LEAST_AGREEMENT) {
    throw new ModelError(
      `These are not the prices that the model learned from: where the dates overlap, their monthly returns have a ` +
        `correlation of ${overall.toFixed(2)}. Check the file${overall < 0 ? ", and which way it is quoted" : ""}.`,
    );
  }
  const strangers = stored.symbols.flatMap((symbol) => {
    const moves = columnOf(before, symbol);
    if (!moves.some((move) => Math.abs(move) > PEGGED_MOVE)) return [];
    const own = agreementOf(moves, columnOf(now, symbol), SYMBOL_ROWS);
    return own < LEAST_AGREEMENT ? [`${symbol} (${own.toFixed(2)})`] : [];
  });
  if (strangers.length === 0) return;
  throw new ModelError(
    `The monthly returns of ${listed(strangers)} correlate below ${LEAST_AGREEMENT} with those that the model learned ` +
      'from. Look for a reused ticker, an unadjusted split or an inverted quote, or leave them out with "exclude".',
  );
}

/** NaN with fewer than `leastPairs` values in both. */
function agreementOf(before: Float64Array, now: Float64Array, leastPairs: number): number {
  const both = (_: number, cell: number): boolean => Number.isFinite(before[cell] + now[cell]);
  const paired = before.filter(both);
  return paired.length < leastPairs ? NaN : ic(paired, now.filter(both));
}
