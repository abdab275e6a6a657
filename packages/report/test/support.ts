import { topBottom } from "@rankfolio/backtest";
import { type Panel, syntheticMarket } from "@rankfolio/data";
import { percentChange } from "@rankfolio/features";
import { audit } from "@rankfolio/research";
import type { ReportOptions } from "../src/index.js";

/** Names that a page or a spreadsheet could take for more than text. */
export const MARKUP = `</title><img src=x onerror="document.title='ran'">&amp;`;
export const FORMULA = '=SUM(1,"2")';

export const close = syntheticMarket({ seed: 1, assets: 12, days: 500, signalStrength: 0.5 }).close;
const prices = { ...close, symbols: close.symbols.with(0, MARKUP).with(1, FORMULA) };

export function awkwardAudit(data: Panel = prices) {
  return audit({
    data,
    trading: { costBps: 2 },
    probes: [{ after: data.times[60], alteredBars: 0 }],
    pipeline(known) {
      const scores = { [MARKUP]: percentChange(known, 21), [FORMULA]: percentChange(known, 2) };
      const weights = Object.entries(scores).map(([name, panel]) => [name, topBottom(panel, { k: 2 })]);
      return { scores, weights: Object.fromEntries(weights) };
    },
  });
}

const points = [3, 2, 2.5].map((loss, epoch) => ({ at: epoch + 1, train: loss - 1, validation: loss }));

export const awkwardOptions: ReportOptions = {
  title: MARKUP,
  notes: [MARKUP],
  settings: { name: MARKUP },
  diagnostics: {
    [MARKUP]: {
      source: MARKUP,
      importance: { "<b>bold</b>": 0.5, [FORMULA]: 0.1 },
      attention: {
        [MARKUP]: [
          [0.25, 0.75],
          [1, 0],
        ],
      },
      training: [{ name: MARKUP, unit: "epoch", measure: MARKUP, points, kept: 1 }],
    },
  },
};
