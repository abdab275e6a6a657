import { epochMs } from "../time.js";
import { MIDNIGHT, type Stamp } from "./dates.js";

/** Spells each stamp as a panel does: a date where bars are daily or longer, and otherwise a date and time. */
export function spellTimes(stamps: readonly Stamp[], notes: string[]): string[] {
  const walls = stamps.map(({ wall }) => wall);
  const wallOfDate = new Map<string, string>();
  const isIntraday = walls.some((wall) => {
    const date = wall.slice(0, 10);
    const first = wallOfDate.get(date) ?? wall;
    wallOfDate.set(date, first);
    return first !== wall;
  });
  if (!isIntraday) {
    if (walls.some((wall) => !wall.endsWith(MIDNIGHT)))
      notes.push("Dropped the time of day, as each date has only one.");
    return walls.map((wall) => wall.slice(0, 10));
  }
  const offset = stamps.find(({ offsetMinutes }) => offsetMinutes !== undefined)?.offsetMinutes;
  if (stamps.every(({ offsetMinutes = offset }) => offsetMinutes === offset)) return walls;
  // Clocks in two zones, or the hour that repeats in autumn, would put later prices beside or before earlier ones.
  const instants = stamps.map(({ wall, offsetMinutes = 0 }) => epochMs(wall) - offsetMinutes * 60_000);
  const order = [...stamps.keys()].sort((a, b) => instants[a] - instants[b]);
  const keepsOrder = order.slice(1).every((later, rank) => {
    const earlier = order[rank];
    return instants[earlier] === instants[later] ? walls[earlier] === walls[later] : walls[earlier] < walls[later];
  });
  if (keepsOrder) return walls;
  notes.push("Converted the times to UTC, since their offsets differ and would put them out of order as written.");
  return instants.map((instant) => new Date(instant).toISOString().slice(0, 19));
}
