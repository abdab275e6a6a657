import { itemCount, type LabelledLists, listCount, type Random } from "@rankfolio/core";
import type { Objective } from "./boost.js";
import { type GradedSlots, gradedSlots, normalisedGains, rankDiscounts } from "./graded-slots.js";
import { sortByFallingKey } from "./order.js";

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

const SCORE_GAP_FLOOR = 0.01;
/** Keeps exponentials, their sums and their ratios finite. */
const MAX_EXPONENT = 300;

/** The logistic loss on pairs of items within a list, optionally weighted as in LambdaRank. */
export function lambdaObjective(lists: LabelledLists, settings: LambdaSettings): Objective {
  const lambdas = new Lambdas(lists, settings);
  return (scores, derivatives, random) => {
    for (let list = 0; list < listCount(lists); list++) {
      lambdas.differentiate(lists.offsets[list], lists.offsets[list + 1], scores, derivatives, random);
    }
  };
}

/** Works on one list at a time. A position is a slot counted from the start of that list. */
class Lambdas {
  private readonly settings: LambdaSettings;
  private readonly slots: GradedSlots;
  private readonly truncation: number;
  private readonly weighByNdcg: boolean;
  private readonly slotGains: Float64Array;
  private readonly rankDiscounts: Float64Array;
  /** Each list's items by falling score, as of the last round. */
  private readonly ranking: Int32Array;
  private readonly itemRanks: Int32Array;
  // By position:
  private readonly scores: Float64Array;
  private readonly exponentials: Float64Array;
  private readonly gains: Float64Array;
  private readonly discounts: Float64Array;
  private readonly gradients: Float64Array;
  private readonly hessians: Float64Array;
  /** The positions of the items within the truncation, ascending. */
  private readonly leaders: Int32Array;
  private weighByGap = false;

  constructor(lists: LabelledLists, settings: LambdaSettings) {
    const { offsets } = lists;
    const longest = offsets.reduce((most, end, index) => Math.max(most, index && end - offsets[index - 1]), 0);
    this.settings = settings;
    this.slots = gradedSlots(lists);
    this.truncation = settings.pairsPerItem === "all" ? Math.min(settings.truncation, longest) : longest;
    this.weighByNdcg = settings.objective === "ndcg";
    this.slotGains = this.weighByNdcg
      ? normalisedGains(lists, this.slots, settings.gain, this.truncation)
      : new Float64Array(0);
    this.rankDiscounts = rankDiscounts(longest);
    this.ranking = this.slots.items.slice();
    this.itemRanks = new Int32Array(itemCount(lists));
    this.scores = new Float64Array(longest);
    this.exponentials = new Float64Array(longest);
    this.gains = new Float64Array(longest);
    this.discounts = new Float64Array(longest);
    this.gradients = new Float64Array(longest);
    this.hessians = new Float64Array(longest);
    this.leaders = new Int32Array(longest);
  }

  differentiate(start: number, end: number, scores: Float64Array, derivatives: Float64Array, random: Random): void {
    const { pairsPerItem, normaliseByList, hessianScale } = this.settings;
    this.loadScores(start, end, scores);
    if (this.weighByNdcg || this.truncation < end - start) this.loadRanks(start, end, scores);
    let scale = 1;
    if (pairsPerItem === "all") {
      const size = 2 * this.addAllPairs(start, end);
      if (normaliseByList && size > 0) scale = Math.log2(1 + size) / size;
    } else {
      this.addDrawnPairs(start, end, pairsPerItem, random);
      scale = 1 / pairsPerItem;
    }
    for (let slot = start; slot < end; slot++) {
      const item = this.slots.items[slot];
      derivatives[2 * item] = scale * this.gradients[slot - start];
      derivatives[2 * item + 1] = scale * hessianScale * this.hessians[slot - start];
    }
  }

  private loadScores(start: number, end: number, scores: Float64Array): void {
    const { items } = this.slots;
    const first = scores[items[start]];
    let scoresDiffer = false;
    for (let position = 0; position < end - start; position++) {
      const score = scores[items[start + position]];
      if (score !== first) scoresDiffer = true;
      this.scores[position] = score;
      // One exponential for each item saves one for each pair.
      this.exponentials[position] = Math.exp(Math.max(-MAX_EXPONENT, Math.min(score - first, MAX_EXPONENT)));
      this.gradients[position] = 0;
      this.hessians[position] = 0;
    }
    this.weighByGap = this.settings.normaliseByScoreGap && scoresDiffer;
  }

  private loadRanks(start: number, end: number, scores: Float64Array): void {
    sortByFallingKey(this.ranking, start, end, scores);
    for (let slot = start; slot < end; slot++) this.itemRanks[this.ranking[slot]] = slot - start;
    if (!this.weighByNdcg) return;
    for (let slot = start; slot < end; slot++) {
      this.gains[slot - start] = this.slotGains[slot];
      this.discounts[slot - start] = this.rankDiscounts[this.itemRanks[this.slots.items[slot]]];
    }
  }

  /** Returns the summed pull of the pairs. */
  private addAllPairs(start: number, end: number): number {
    const { items, gradeStarts } = this.slots;
    const { leaders, truncation } = this;
    let leaderCount = 0;
    let total = 0;
    for (let worse = 0; worse < end - start; worse++) {
      const betterCount = gradeStarts[start + worse] - start;
      if (end - start <= truncation || this.itemRanks[items[start + worse]] < truncation) {
        for (let better = 0; better < betterCount; better++) total += this.addPair(better, worse);
        leaders[leaderCount++] = worse;
      } else {
        for (let index = 0; index < leaderCount && leaders[index] < betterCount; index++) {
          total += this.addPair(leaders[index], worse);
        }
      }
    }
    return total;
  }

  private addDrawnPairs(start: number, end: number, pairsPerItem: number, random: Random): void {
    const { gradeStarts, gradeEnds } = this.slots;
    for (let position = 0; position < end - start; position++) {
      const betterCount = gradeStarts[start + position] - start;
      const equalCount = gradeEnds[start + position] - start - betterCount;
      const partnerCount = end - start - equalCount;
      if (partnerCount === 0) return;
      for (let draw = 0; draw < pairsPerItem; draw++) {
        const drawn = random.integer(partnerCount) | 0;
        const isWorse = +(drawn >= betterCount);
        const partner = drawn + isWorse * equalCount;
        const better = partner + isWorse * (position - partner);
        this.addPair(better, position + partner - better);
      }
    }
  }

  /** Pulls the better item up and the worse one down, and returns how hard. */
  private addPair(better: number, worse: number): number {
    const { exponentials, gradients, hessians } = this;
    const wrongOrderChance = exponentials[worse] / (exponentials[better] + exponentials[worse]);
    let pull = wrongOrderChance;
    if (this.weighByNdcg) {
      pull *= (this.gains[better] - this.gains[worse]) * Math.abs(this.discounts[better] - this.discounts[worse]);
    }
    if (this.weighByGap) pull /= SCORE_GAP_FLOOR + Math.abs(this.scores[better] - this.scores[worse]);
    const curvature = pull * (1 - wrongOrderChance);
    gradients[better] -= pull;
    gradients[worse] += pull;
    hessians[better] += curvature;
    hessians[worse] += curvature;
    return pull;
  }
}
