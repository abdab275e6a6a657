import type { Interval } from "@rankfolio/metrics";
import { LONE_NAME } from "./runs.js";

const MOST_NAMED = 8;

export function figure(value: number, digits: number = 2): string {
  return Number.isFinite(value) ? value.toFixed(digits).replace(/^-(?=[0.]+$)/, "") : "undefined";
}

export function called(name: string): string {
  return name === LONE_NAME ? "the strategy" : name;
}

export function percent(share: number): string {
  return `${figure(100 * share, 0)}%`;
}

export function bounds({ low, high }: Interval): string {
  return `${figure(low)} to ${figure(high)}`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** "a, b and c"; of a long list, the first few. */
export function listed(names: readonly string[]): string {
  const shown =
    names.length > MOST_NAMED ? [...names.slice(0, MOST_NAMED - 1), `${names.length - MOST_NAMED + 1} more`] : names;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}`;
}
