import { reportProgress, requireInteger, requireNumber, type TaskOptions } from "@rankfolio/core";
import { requireTime, rowsIn } from "@rankfolio/data";
import { type Change, compareStages } from "./changes.js";
import { type Probe, withFuture } from "./futures.js";
import { type AuditData, flattenStages, type NamedStage, panelsOf, type Stages } from "./stages.js";

export interface PipelineRun {
  readonly seed: number;
  readonly signal?: AbortSignal;
  /** Set on a rerun whose future was cut or altered. */
  readonly probe?: Probe;
}

/** Everything from the data to the positions. It must compute from its first argument alone, and leave it unchanged. */
export type Pipeline<Data extends AuditData> = (data: Data, run: PipelineRun) => Stages | Promise<Stages>;

export interface LookAheadOptions<Data extends AuditData> extends TaskOptions {
  readonly data: Data;
  readonly pipeline: Pipeline<Data>;
  /** The pipeline's result on the whole data, to save running it again. */
  readonly stages?: Stages;
  /** Default: a cut and an altered future at the last stage's first decision, and at two later times. */
  readonly probes?: readonly Probe[];
  /** The relative change that counts as rounding. Default 1e-9. */
  readonly tolerance?: number;
  /** Default 0. */
  readonly seed?: number;
}

export interface Leak extends Change {
  readonly probe: Probe;
}

export interface LookAhead {
  /** "unknown" when the reruns could show nothing either way. */
  readonly status: "none" | "found" | "unknown";
  /** Why the status is "unknown". */
  readonly reason?: string;
  /** One for each stage whose past changed, in the pipeline's order. The first is the likely source. */
  readonly leaks: readonly Leak[];
  /** The stages that were compared, and those that no rerun gave a value for. */
  readonly checked: readonly string[];
  readonly unchecked: readonly string[];
  /** The reruns that finished, and those that threw. */
  readonly probes: readonly Probe[];
  readonly failures: readonly (Probe & { readonly error: string })[];
}

/** Reruns a pipeline on cut and altered futures, and finds the stages whose past changes. */
export async function findLookAhead<Data extends AuditData>(options: LookAheadOptions<Data>): Promise<LookAhead> {
  const { data, pipeline, signal, seed = 0, tolerance = 1e-9 } = options;
  requireNumber("audit: tolerance", tolerance, 0, 1);
  const { times } = Object.values(panelsOf(data))[0];
  const run = async (probe?: Probe): Promise<NamedStage[]> =>
    flattenStages(await pipeline(probe ? withFuture(data, probe) : data, { seed, signal, probe }));
  const original = options.stages ? flattenStages(options.stages) : await run();
  if (original.length === 0) throw new RangeError("audit: the pipeline returned no stages.");
  const planned = options.probes ?? defaultProbes(times, original[original.length - 1]);
  for (const probe of planned) checkProbe(probe, times);

  const leaks = new Map<string, Leak>();
  const checked = new Set<string>();
  const probes: Probe[] = [];
  const failures: LookAhead["failures"][number][] = [];
  let readsData = false;
  for (const [index, probe] of planned.entries()) {
    await reportProgress(options, index / planned.length, `rerun ${index + 1}/${planned.length}`);
    let rerun: NamedStage[];
    try {
      rerun = await run(probe);
    } catch (error) {
      signal?.throwIfAborted();
      failures.push({ ...probe, error: error instanceof Error ? error.message : String(error) });
      continue;
    }
    probes.push(probe);
    const { changes, compared } = compareStages(original, rerun, { until: probe.after, tolerance });
    for (const name of compared) checked.add(name);
    for (const change of changes) if (!leaks.has(change.stage)) leaks.set(change.stage, { ...change, probe });
    readsData ||= differAtAll(original, rerun);
  }

  const names = original.map(({ name }) => name);
  const scope = {
    checked: names.filter((name) => checked.has(name)),
    unchecked: names.filter((name) => !checked.has(name)),
    probes,
    failures,
  };
  const unknown = (reason: string): LookAhead => ({ status: "unknown", reason, leaks: [], ...scope });
  if (checked.size === 0) return unknown("no rerun gave a value to compare");
  if (!readsData) return unknown("no rerun changed any value, so the pipeline does not read the data that it is given");
  if (leaks.size === 0) return { status: "none", leaks: [], ...scope };

  // A change is only evidence in a stage that repeats itself on the same data.
  const unsteady = compareStages(original, await run(), { tolerance }).changes.map(({ stage }) => stage);
  const proven = names.flatMap((name) => (unsteady.includes(name) ? [] : (leaks.get(name) ?? [])));
  if (proven.length > 0) return { status: "found", leaks: proven, ...scope };
  return unknown(`${unsteady[0]} differs between two runs on the same data; seed it, or raise the tolerance`);
}

function differAtAll(original: readonly NamedStage[], rerun: readonly NamedStage[]): boolean {
  const rows = (stages: readonly NamedStage[]): string => stages.map(({ panel }) => panel.times.length).join();
  return rows(original) !== rows(rerun) || compareStages(original, rerun, { tolerance: 0 }).changes.length > 0;
}

/** The first decision is where a training label that reaches into the test shows. */
function defaultProbes(times: readonly string[], { panel }: NamedStage): Probe[] {
  const cell = panel.values.findIndex((value) => Number.isFinite(value) && value !== 0);
  const first = cell < 0 ? 0 : rowsIn(times, { from: panel.times[Math.floor(cell / panel.symbols.length)] }).start;
  const rows = [0, 0.4, 0.8].map((share) => first + Math.floor(share * (times.length - 1 - first)));
  return [...new Set(rows)]
    .filter((row) => row < times.length - 1)
    .flatMap((row) => [times.length - 1 - row, 0].map((alteredBars) => ({ after: times[row], alteredBars })));
}

function checkProbe({ after, alteredBars }: Probe, times: readonly string[]): void {
  requireTime("audit: a probe's after", after);
  requireInteger("audit: a probe's alteredBars", alteredBars, 0);
  const known = rowsIn(times, { to: after }).end;
  if (known > 0 && known < times.length) return;
  throw new RangeError(
    `audit: a probe needs rows on both sides of ${after}; the data is ${times[0]} to ${times.at(-1)}.`,
  );
}
