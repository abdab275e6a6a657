import type { Diagnostics, TrainingCurve } from "@rankfolio/research";
import type { TraderRecord } from "@rankfolio/stockformer";
import { lossCurves } from "../curves.js";
import type { StockFormerResult } from "./run.js";

/** How each strategy's networks trained with the first seed, for the report. */
export function stockFormerDiagnostics({ strategies }: StockFormerResult): Record<string, Diagnostics> {
  const entries = Object.entries(strategies).flatMap(([id, { runs }]) => {
    const { record, seed } = runs[0];
    return record ? [[id, { source: `Seed ${seed}.`, training: curvesOf(record) }]] : [];
  });
  return Object.fromEntries(entries);
}

function curvesOf(record: TraderRecord): TrainingCurve[] {
  switch (record.kind) {
    case "top-k":
      return lossCurves("long branch", record.branch);
    case "factor-vae":
      return lossCurves("FactorVAE", record);
    case "sarl":
      return [...lossCurves("classifier", record.classifier), ...lossCurves("policy", record)];
    default: {
      const branches = record.kind === "stockformer" ? Object.entries(record.branches) : [];
      const points = record.history.map(({ steps, score }) => ({ at: steps, validation: score }));
      return [
        ...branches.flatMap(([name, branch]) => lossCurves(`${name} branch`, branch)),
        { name: "agent", unit: "step", measure: "Sharpe ratio", points, kept: record.bestRound },
      ];
    }
  }
}
