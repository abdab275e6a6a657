import { type LabelledLists, listCount } from "@rankfolio/core";
import { longestList } from "../longest-list.js";
import type { Objective } from "./booster.js";
import { gradedSlots, normalisedGains, rankDiscounts } from "./graded-slots.js";

export interface LambdaSettings {
  /** `pairwise` weighs all pairs alike; `ndcg` weighs each by the change in NDCG from swapping it. */
  readonly objective: "pairwise" | "ndcg";
  /** Every pair of unequal grades, or the mean over this many partners drawn for each item in each round. */
  readonly pairsPerItem: "all" | number;
  /** A grade's worth in NDCG, for the `ndcg` objective and early stopping: the grade, or 2^grade - 1. */
  readonly gain: "linear" | "exponential";
  /** With all pairs, use only those with an item among this many top scores. */
  readonly truncation: number;
  /** Divide each pair's weight by 0.01 plus the gap between its scores. */
  readonly normaliseByScoreGap: boolean;
  /** With all pairs, scale each list's gradients so that their total size S becomes log2(1 + S). */
  readonly normaliseByList: boolean;
  /** Multiplies every hessian. LightGBM uses 1 and XGBoost 2. */
  readonly hessianScale: number;
}

const TASK_ITEMS = 2048;

/** The logistic loss on pairs of items within a list, optionally weighted as in LambdaRank: assembly/lambdas.ts. */
export function lambdaObjective(lists: LabelledLists, settings: LambdaSettings, threads: number): Objective {
  const { pairsPerItem, normaliseByScoreGap, normaliseByList, hessianScale } = settings;
  const { offsets } = lists;
  const longest = longestList(lists);
  const drawsPairs = pairsPerItem !== "all";
  const truncation = drawsPairs ? longest : Math.min(settings.truncation, longest);
  const weighByNdcg = settings.objective === "ndcg";
  const slots = gradedSlots(lists);
  const taskLists = cutIntoTasks(lists);
  const tasks = taskLists.length - 1;
  const roomBytes = 64 * (longest + 1);
  return {
    needs: {
      ...{ offsets, taskLists, truncation, weighByNdcg, normaliseByScoreGap, normaliseByList, hessianScale, roomBytes },
      pairsPerItem: drawsPairs ? pairsPerItem : 0,
      slotItems: slots.items,
      gradeStarts: slots.gradeStarts,
      gradeEnds: slots.gradeEnds,
      slotGains: weighByNdcg ? normalisedGains(lists, slots, settings.gain, truncation) : 0,
      rankDiscounts: rankDiscounts(longest),
      taskStates: { bytes: 16 * tasks },
      rooms: { bytes: threads * roomBytes },
    },
    differentiate(workspace): void {
      workspace.kernels.planDraws(tasks);
      workspace.run("differentiate", tasks);
    },
  };
}

/** The first list of each task, and then the count of lists. */
function cutIntoTasks(lists: LabelledLists): Int32Array {
  const firsts = [0];
  for (let list = 1; list < listCount(lists); list++) {
    if (lists.offsets[list] - lists.offsets[firsts[firsts.length - 1]] >= TASK_ITEMS) firsts.push(list);
  }
  return Int32Array.from([...firsts, listCount(lists)]);
}
