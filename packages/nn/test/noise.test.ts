import { expect, test } from "vitest";
import { fillNoise } from "../src/noise.js";

/** Wellons's lowbias32 of the key plus the counter times 2³² / φ. */
function hash(key: number, counter: number) {
  let word = (key + Math.imul(counter, 0x9e3779b9)) | 0;
  word = Math.imul(word ^ (word >>> 16), 0x7feb352d);
  word = Math.imul(word ^ (word >>> 15), 0x846ca68b);
  return word ^ (word >>> 16);
}

test.each([
  [1, 0.5],
  [13, 0.99],
  [20_003, 0.2],
])("each of %i dropout values at the rate %f follows from its index alone", (length, rate) => {
  const [seed, stream] = [4e9, 3];
  const key = hash(hash(seed, 1), stream);
  const expected = new Float32Array(length).map((_, index) => {
    const half = (hash(key, index >> 1) >>> (16 * (index % 2))) & 0xffff;
    return half < Math.round(rate * 2 ** 16) ? 0 : 1 / (1 - rate);
  });
  const mask = new Float32Array(length).fill(NaN);
  fillNoise(mask, { kind: "dropout", rate }, seed, stream);
  expect(mask).toEqual(expected);
});
