import type { Launch, Region } from "./plan.js";

export const STREAMS = 6;
/** A kernel that writes this many floats keeps a card busy by itself, so it loses nothing by waiting for memory. */
const LARGE = 2 ** 18;

export interface ScheduledLaunch {
  readonly launch: Launch;
  readonly stream: number;
  /** Earlier launches on other streams that must end first, by position. */
  readonly waits: readonly number[];
}

export interface Schedule {
  readonly launches: readonly ScheduledLaunch[];
  /** Where each scratch region starts within one allocation of `scratchSize` floats. */
  readonly offsets: ReadonlyMap<Region, number>;
  readonly scratchSize: number;
}

interface Slot {
  readonly offset: number;
  readonly size: number;
  /** The launches that have touched it since it was last written. */
  readonly users: readonly number[];
}

/** For each stream, the last launch on it that is sure to have ended, or -1. */
type Clock = readonly number[];

/** Spreads independent launches over streams, and gives scratch memory out again once its readers are done. */
export function schedule(launches: readonly Launch[]): Schedule {
  const lastUse = new Map<Region, number>();
  for (const [index, launch] of launches.entries()) for (const region of regionsOf(launch)) lastUse.set(region, index);

  const order = new StreamOrder();
  /** A region's last writer, then its readers since. */
  const users = new Map<Region, number[]>();
  const writers = new Map<Region, number>();
  const slots = new Map<Region, Omit<Slot, "users">>();
  const free = new Set<Slot>();
  let scratchSize = 0;

  for (const [index, launch] of launches.entries()) {
    const { region: target } = launch.target;
    const needs = [...launch.reads.flatMap(({ region }) => writers.get(region) ?? []), ...(users.get(target) ?? [])];
    if (target.kind === "scratch") {
      const clock = order.clockAfter(needs);
      const suits = (slot: Slot): boolean =>
        slot.size >= target.size &&
        slot.size <= 4 * target.size &&
        (target.size >= LARGE || slot.users.every((user) => order.hasEnded(user, clock)));
      const [reused] = [...free].filter(suits).sort((a, b) => a.size - b.size);
      slots.set(target, reused ?? { offset: scratchSize, size: target.size });
      if (free.delete(reused)) needs.push(...reused.users);
      else scratchSize += target.size;
    }
    order.add(launch, needs);
    writers.set(target, index);
    users.delete(target);
    for (const region of regionsOf(launch)) {
      const touched = [...(users.get(region) ?? []), index];
      users.set(region, touched);
      const slot = slots.get(region);
      if (slot && lastUse.get(region) === index) free.add({ ...slot, users: touched });
    }
  }
  const offsets = new Map([...slots].map(([region, { offset }]) => [region, offset]));
  return { launches: order.launches, offsets, scratchSize };
}

function regionsOf({ reads, target }: Launch): Set<Region> {
  return new Set([target, ...reads].map(({ region }) => region));
}

/** Puts launches on streams, with just the waits that the streams' own order does not imply. */
class StreamOrder {
  readonly launches: ScheduledLaunch[] = [];
  readonly #clocks: Clock[] = [];
  readonly #last = new Array<number>(STREAMS).fill(-1);

  clockAfter(launches: readonly number[]): Clock {
    return this.#last.map((_, stream) => Math.max(-1, ...launches.map((index) => this.#clocks[index]?.[stream] ?? -1)));
  }

  hasEnded(launch: number, clock: Clock): boolean {
    return clock[this.launches[launch].stream] >= launch;
  }

  add(launch: Launch, needs: readonly number[]): void {
    const needed = this.clockAfter(needs);
    // A stream whose last launch must end first anyway costs no time. Failing that, the longest idle costs least.
    const ready = this.#last.filter((last, stream) => last <= needed[stream]);
    const previous = ready.length > 0 ? Math.max(...ready) : Math.min(...this.#last);
    const stream = this.#last.indexOf(previous);
    const waits: number[] = [];
    for (const need of needs.toSorted((a, b) => b - a)) {
      if (!this.hasEnded(need, this.clockAfter([previous, ...waits]))) waits.push(need);
    }
    this.#last[stream] = this.launches.length;
    this.#clocks.push(this.clockAfter([previous, ...waits]).with(stream, this.launches.length));
    this.launches.push({ launch, stream, waits });
  }
}
