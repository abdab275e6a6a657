import type { Schedule } from "@rankfolio/stockformer";
import type { StockFormerPreset } from "./presets.js";

type Change = (preset: StockFormerPreset) => StockFormerPreset;

function relationGradients(encoderGradients: "none" | "both"): Change {
  return (preset) => ({ ...preset, agent: { ...preset.agent, sac: { ...preset.agent.sac, encoderGradients } } });
}

function untrained<Branch extends { readonly schedule: Schedule }>(branch?: Branch): Branch | undefined {
  return branch && { ...branch, schedule: { ...branch.schedule, epochs: 0 } };
}

/** Each changes one thing about StockFormer. */
export const STOCKFORMER_ABLATIONS = {
  "shared-feed-forward": (preset) => ({ ...preset, transformer: { ...preset.transformer, feedForward: "shared" } }),
  "no-relation": (preset) => ({ ...preset, relation: undefined }),
  "no-short": (preset) => ({ ...preset, short: undefined }),
  "no-long": (preset) => ({ ...preset, long: undefined }),
  "averaged-branches": (preset) => ({ ...preset, agent: { ...preset.agent, fusion: "average" } }),
  "frozen-relation": relationGradients("none"),
  "actor-trains-relation": relationGradients("both"),
  "no-pretraining": (preset) => ({
    ...preset,
    relation: untrained(preset.relation),
    short: untrained(preset.short),
    long: untrained(preset.long),
  }),
  "no-ranking-loss": (preset) => ({
    ...preset,
    short: preset.short && { ...preset.short, rankWeight: 0 },
    long: preset.long && { ...preset.long, rankWeight: 0 },
  }),
} as const satisfies Record<string, Change>;

export type AblationId = keyof typeof STOCKFORMER_ABLATIONS;
