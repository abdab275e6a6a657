/** A chart is no wider than this many points. */
const MOST_POINTS = 500;

/** The value of 1 after each return. */
export function growthOf(returns: Float64Array): Float64Array {
  let growth = 1;
  return returns.map((gain) => {
    growth *= 1 + gain;
    return growth;
  });
}

/** The fall from the peak so far, as a negative fraction. Starting capital is a peak. */
export function drawdownsOf(returns: Float64Array): Float64Array {
  let peak = 1;
  return growthOf(returns).map((growth) => {
    peak = Math.max(peak, growth);
    return growth / peak - 1;
  });
}

/** The last step of each of at most `MOST_POINTS` equal stretches. */
export function stretchEnds(length: number): number[] {
  const count = Math.min(length, MOST_POINTS);
  return Array.from({ length: count }, (_, stretch) => Math.ceil(((stretch + 1) * length) / count) - 1);
}

/** The steps of each calendar period that `key` tells apart. */
export function stepsBy(times: readonly string[], key: (time: string) => string): Map<string, number[]> {
  const groups = new Map<string, number[]>();
  for (const [step, time] of times.entries()) {
    if (!groups.has(key(time))) groups.set(key(time), []);
    groups.get(key(time))?.push(step);
  }
  return groups;
}

export function meanSkippingNaN(values: Iterable<number>): number {
  let [sum, count] = [0, 0];
  for (const value of values) {
    if (Number.isNaN(value)) continue;
    sum += value;
    count++;
  }
  return sum / count;
}
