/** A dropout mask holds 0 with probability `rate`, and 1 / (1 - rate) otherwise. */
export type Noise = { readonly kind: "normal" } | { readonly kind: "dropout"; readonly rate: number };

const GOLDEN_RATIO = 0x9e3779b9;
const HALF_WORD = 0x10000;

function hash(key: number, counter: number): number {
  let word = (key + Math.imul(counter, GOLDEN_RATIO)) | 0;
  word = Math.imul(word ^ (word >>> 16), 0x7feb352d);
  word = Math.imul(word ^ (word >>> 15), 0x846ca68b);
  return word ^ (word >>> 16);
}

/** Each value follows from the seed, the stream and its own index alone, so every device can compute the same ones. */
export function fillNoise(target: Float32Array, noise: Noise, seed: number, stream: number): void {
  const key = hash(hash(seed, 1), stream);
  if (noise.kind === "normal") fillNormal(target, key);
  else fillDropout(target, key, noise.rate);
}

function fillNormal(target: Float32Array, key: number): void {
  // 23 bits and a half are exact in float32, and never give 0 or 1.
  const uniform = (counter: number): number => ((hash(key, counter) >>> 9) + 0.5) / 2 ** 23;
  for (let index = 0; index < target.length; index++) {
    target[index] = Math.sqrt(-2 * Math.log(uniform(2 * index))) * Math.cos(2 * Math.PI * uniform(2 * index + 1));
  }
}

/** A value is dropped if its 16 random bits fall below this. */
export function dropoutThreshold(rate: number): number {
  return Math.round(rate * HALF_WORD);
}

function fillDropout(target: Float32Array, key: number, rate: number): void {
  const threshold = dropoutThreshold(rate);
  // Masks are large, so one hash serves two values, and a table takes the place of a branch that cannot be predicted.
  const keptOrDropped = Float32Array.of(1 / (1 - rate), 0);
  for (let index = 0; index < target.length; index += 2) {
    const word = hash(key, index >>> 1);
    target[index] = keptOrDropped[((word & 0xffff) - threshold) >>> 31];
    if (index + 1 < target.length) target[index + 1] = keptOrDropped[((word >>> 16) - threshold) >>> 31];
  }
}
