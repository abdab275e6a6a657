import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import type { LabelledLists, Lists } from "@rankfolio/core";

export type Peer = "lightgbm" | "lightgbm-regressor" | "xgboost";

/** Fit a peer, or have LightGBM load a text; then score `predict`. */
export type PeerJob = { predict: Lists } & ({ peer: Peer; params: object; train: LabelledLists } | { text: string });

export interface PeerAnswer {
  scores: number[];
  /** The model as LightGBM saves it. XGBoost gives none. */
  text?: string;
}

export function featureRows({ features, featureNames, columns }: Lists): number[][] {
  const width = featureNames.length;
  return Array.from(columns, (_, item) => [...features.subarray(item * width, (item + 1) * width)]);
}

export function largestGap(ours: Float64Array, theirs: ArrayLike<number>): number {
  if (ours.length !== theirs.length) return Infinity;
  return ours.reduce((most, score, item) => Math.max(most, Math.abs(score - theirs[item])), 0);
}

function plainTable(lists: LabelledLists) {
  const { grades, targets, offsets } = lists;
  return { features: featureRows(lists), grades: [...grades], targets: [...targets], offsets: [...offsets] };
}

/** Runs the real libraries on one thread. */
export function runPeers(jobs: PeerJob[]): PeerAnswer[] {
  const python = process.env.RANKFOLIO_PYTHON;
  if (!python) throw new Error("Set RANKFOLIO_PYTHON to a Python that has lightgbm, xgboost and scikit-learn.");
  const plainJobs = jobs.map((job) => ({
    ...job,
    ...("train" in job && { train: plainTable(job.train) }),
    predict: featureRows(job.predict),
  }));
  const output = execFileSync(python, [fileURLToPath(new URL("boosters.py", import.meta.url))], {
    input: JSON.stringify(plainJobs),
    env: { ...process.env, OMP_NUM_THREADS: "1" },
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  return JSON.parse(output);
}
