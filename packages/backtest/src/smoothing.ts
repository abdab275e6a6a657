import { requirePositive } from "@rankfolio/core";
import type { Panel } from "@rankfolio/data";
import { ewmMean, rankByTime } from "@rankfolio/features";

/**
 * Each asset's exponentially weighted mean rank, from 0 to 1, which changes slowly and so trades less. Ranks are
 * averaged, not scores, because each refitted model has a scale of its own. An asset with no score still has none.
 */
export function smoothScores(scores: Panel, { halfLifeBars }: { readonly halfLifeBars: number }): Panel {
  requirePositive("smoothScores: halfLifeBars", halfLifeBars);
  const decay = 0.5 ** (1 / halfLifeBars);
  return ewmMean(rankByTime(scores), { spanBars: (1 + decay) / (1 - decay) });
}
