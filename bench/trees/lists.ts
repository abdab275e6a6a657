import { createRandom, type LabelledLists } from "@rankfolio/core";

export interface Size {
  readonly lists: number;
  readonly length: number;
  readonly width: number;
}

/** Normal features, a noisy and partly nonlinear signal in the first five, and decile grades. */
export function benchmarkLists({ lists, length, width }: Size, seed: number): LabelledLists {
  const random = createRandom(seed);
  const features = new Float64Array(lists * length * width).map(random.normal);
  const targets = new Float64Array(lists * length).map((_, item) => {
    const [a, b, c, d, e] = features.subarray(item * width, item * width + 5);
    return 0.5 * a - 0.3 * b + 0.3 * c * d + 0.3 * Math.abs(e) + random.normal();
  });
  const grades = new Uint8Array(targets.length);
  for (let start = 0; start < targets.length; start += length) {
    const order = Array.from({ length }, (_, place) => start + place).sort((a, b) => targets[a] - targets[b]);
    for (const [rank, item] of order.entries()) grades[item] = (10 * rank) / length;
  }
  return {
    featureNames: Array.from({ length: width }, (_, feature) => `x${feature}`),
    features,
    offsets: Int32Array.from({ length: lists + 1 }, (_, list) => list * length),
    rows: Int32Array.from({ length: lists }, (_, list) => list),
    columns: Int32Array.from(targets, (_, item) => item % length),
    targets,
    grades,
    topGrade: 9,
    labelSpanBars: 1,
  };
}
