import { DivergenceError, parallelTasks, reportProgress, type TaskOptions } from "@rankfolio/core";
import { withStop } from "@rankfolio/research";
import { CATALOG, type RankModelId } from "./catalog.js";
import type { RankSettings } from "./settings.js";
import type { Scored, Strategy, Study } from "./study.js";

export type Outcome = { readonly seed: number; readonly scored: Scored }[] | DivergenceError;

/** Scores each model for each seed, fitting what several of them need only once. */
export async function scoreAll(
  study: Study,
  { models, seeds }: RankSettings,
  task: TaskOptions,
): Promise<Map<RankModelId, Outcome>> {
  const seedsFor = (id: RankModelId): readonly number[] => (CATALOG[id].usesSeed ? seeds : seeds.slice(0, 1));
  const nameOf = (id: string, seed: number): string => (seeds.length > 1 ? `${id}, seed ${seed}` : id);
  const parts = withNeeds(models, study).flatMap((id) =>
    seedsFor(id).map((seed) => ({ name: nameOf(id, seed), weight: CATALOG[id].effort })),
  );
  const isParallel = study.runner?.gate !== undefined;
  const whole = withStop(task);
  const tasks = new Map(
    parallelTasks(isParallel ? whole : task, parts).map((part, index) => [parts[index].name, part]),
  );
  const started = new Map<string, Promise<Scored>>();

  async function run(id: string, seed: number): Promise<Scored> {
    const own = tasks.get(nameOf(id, seed)) ?? {};
    const scored = await CATALOG[id as RankModelId].score(study, {
      ...own,
      seed,
      scored: (other) => once(other, seed),
    });
    await reportProgress(own, 1, "done");
    return scored;
  }
  function once(id: string, seed: number): Promise<Scored> {
    const scoring = started.get(nameOf(id, seed)) ?? run(id, seed);
    started.set(nameOf(id, seed), scoring);
    return scoring;
  }

  if (isParallel) {
    // With every turn started, the runner's gate decides what is in memory. Only a divergence spares the other turns.
    const turns = models.flatMap((id) => seedsFor(id).map((seed) => once(id, seed)));
    await Promise.all(
      turns.map((turn) => turn.catch((error) => error instanceof DivergenceError || whole.stop(error))),
    );
    whole.signal.throwIfAborted();
  }

  const outcomes = new Map<RankModelId, Outcome>();
  for (const id of models) {
    try {
      const runs = [];
      for (const seed of seedsFor(id)) runs.push({ seed, scored: await once(id, seed) });
      outcomes.set(id, runs);
    } catch (error) {
      // A mean over only the seeds that converged would flatter the model, so all of it is skipped.
      if (!(error instanceof DivergenceError)) throw error;
      outcomes.set(id, error);
    }
  }
  return outcomes;
}

function withNeeds(models: readonly RankModelId[], { preset }: Study): RankModelId[] {
  const all = new Set(models);
  for (const id of all)
    for (const need of (CATALOG[id] as Strategy).needs?.(preset) ?? []) all.add(need as RankModelId);
  return [...all];
}
