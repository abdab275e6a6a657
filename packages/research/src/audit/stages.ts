import type { Panel } from "@rankfolio/data";
import type { Labels } from "@rankfolio/features";

/** What a pipeline reads: one panel, or named panels such as `Bars`. */
export type AuditData = Panel | object;

/** A panel, labels, or a named group of these, such as a feature set. */
export type Stage = Panel | Labels | { readonly [name: string]: Stage | undefined };

/** A pipeline's results, in the order that it computes them. Each value is filed under the time when it is known. */
export type Stages = Readonly<Record<string, Stage | undefined>>;

export interface NamedStage {
  /** Its path, such as "features.momentum". */
  readonly name: string;
  readonly panel: Panel;
  /** How many rows ahead a row may look. Only labels may at all. */
  readonly spanBars: (row: number) => number;
}

export function isPanel(value: unknown): value is Panel {
  const { times, symbols, values } = (value ?? {}) as Partial<Panel>;
  return Array.isArray(times) && Array.isArray(symbols) && values?.length === times.length * symbols.length;
}

export function flattenStages(stage: unknown, name: string = ""): NamedStage[] {
  if (isPanel(stage)) return [{ name: name || "result", panel: stage, spanBars: () => 0 }];
  if (typeof stage !== "object" || stage === null || ArrayBuffer.isView(stage)) {
    throw new TypeError(
      `audit: the pipeline must return panels by name, as in { features, scores, weights }, ` +
        `but ${name || "its result"} is not a panel, labels or a group of them.`,
    );
  }
  if ("labelSpanBars" in stage) {
    const { targets, grades, labelSpanBars, spanBarsByRow } = stage as Labels;
    const spanBars = (row: number): number => spanBarsByRow?.[row] ?? labelSpanBars;
    return flattenStages({ targets, grades }, name).map((part) => ({ ...part, spanBars }));
  }
  return Object.entries(stage).flatMap(([key, part]) =>
    part === undefined ? [] : flattenStages(part, name ? `${name}.${key}` : key),
  );
}

/** The data's panels by name. A lone panel is "prices". */
export function panelsOf(data: AuditData): Record<string, Panel> {
  if (isPanel(data)) return { prices: data };
  const entries = Object.entries(data ?? {}).filter(([, panel]) => panel !== undefined);
  const stray = entries.find(([, panel]) => !isPanel(panel));
  if (entries.length > 0 && !stray) return Object.fromEntries(entries);
  const found = stray ? `${stray[0]} is not a panel` : "it is empty";
  throw new TypeError(`audit: data must be a panel or an object of panels, but ${found}.`);
}
