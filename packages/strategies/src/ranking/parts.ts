import type { FittedRanker } from "@rankfolio/core";
import type { RerankedModel } from "@rankfolio/rerank-transformer";
import type { EnsembleModel, TunedModel } from "@rankfolio/research";

export interface Part {
  /** Such as "long re-ranker"; empty for the whole. */
  readonly name: string;
  readonly model: FittedRanker;
}

/** A model and every model inside it. */
export function partsOf(model: FittedRanker, name: string = ""): Part[] {
  const { model: winner, base, ends, members = [] } = model as Partial<TunedModel & RerankedModel & EnsembleModel>;
  return [
    { name, model },
    ...(winner ? partsOf(winner, name) : []),
    ...(base ? partsOf(base, "base ranker") : []),
    ...(ends ? [...partsOf(ends.long, "long re-ranker"), ...partsOf(ends.short, "short re-ranker")] : []),
    ...members.flatMap((member, index) => partsOf(member, `member ${index + 1}`)),
  ];
}
