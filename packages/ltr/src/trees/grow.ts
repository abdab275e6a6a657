import { type BinBounds, mostBins } from "./bins.js";
import { cutIntoParts } from "./engine/parts.js";
import type { Needs, Workspace } from "./engine/workspace.js";
import type { Leaf, TreeNode } from "./tree.js";

export interface GrowthSettings {
  /** The most splits between a tree's root and a leaf. */
  readonly maxDepth: number;
  /** Multiplies every leaf value. */
  readonly learningRate: number;
  /** Pulls each leaf's summed gradient this far toward zero. */
  readonly l1: number;
  /** Added to each leaf's summed hessian. */
  readonly l2: number;
  /** The fewest items in a leaf, estimated from its share of its parent's hessian. */
  readonly minLeafItems: number;
  /** The least summed hessian in a leaf. */
  readonly minLeafHessian: number;
}

interface Totals {
  readonly gradient: number;
  readonly hessian: number;
}

/** A stretch of the workspace's items, and the address of their histogram. */
interface Node extends Totals {
  readonly start: number;
  readonly end: number;
  histogram: number;
}

/** Grows one tree on the workspace's derivatives, from its first `itemCount` items and the given features. */
export type TreeGrower = (itemCount: number, features: Int32Array) => TreeNode;

/** A batch of gathered items fits in the second-level cache. */
const BATCH_BYTES = 2 ** 17;
const MIN_BATCH_ITEMS = 512;

const featureBytesOf = (bounds: BinBounds): number => 16 * (mostBins(bounds) + 1);

export function growthNeeds(count: number, bounds: BinBounds, settings: GrowthSettings, threads: number): Needs {
  const { maxDepth, l1, l2, minLeafItems, minLeafHessian } = settings;
  const featureBytes = featureBytesOf(bounds);
  const { parts } = cutIntoParts(count);
  const recordBytes = 16 * (1 + Math.ceil(bounds.length / 16));
  const batchItems = Math.max(MIN_BATCH_ITEMS, Math.floor(BATCH_BYTES / recordBytes));
  return {
    ...{ l1, l2, minLeafItems, minLeafHessian, featureBytes, recordBytes, batchItems },
    binCounts: Int32Array.from(bounds, (own) => own.length),
    features: { bytes: 4 * bounds.length },
    items: { bytes: 4 * count },
    spareItems: { bytes: 4 * count },
    leftCounts: { bytes: 4 * parts },
    // Depth first, one histogram a level is enough: the larger child takes over its parent's.
    histograms: { bytes: maxDepth * bounds.length * featureBytes },
    partHistograms: { bytes: (parts - 1) * bounds.length * featureBytes },
    batches: { bytes: threads * batchItems * recordBytes },
    bestSplit: { bytes: 8 * 6 },
  };
}

export function createTreeGrower(workspace: Workspace, bounds: BinBounds, settings: GrowthSettings): TreeGrower {
  const { kernels } = workspace;
  const histograms = workspace.doubles("histograms");
  const bestSplit = workspace.doubles("bestSplit");
  const featureBytes = featureBytesOf(bounds);
  const histogramOf = (depth: number): number => histograms.byteOffset + depth * bounds.length * featureBytes;
  let featureCount = 0;

  function fillHistogram({ start, end, histogram }: Omit<Node, keyof Totals>): void {
    const { parts, partLength } = cutIntoParts(end - start);
    workspace.run("fillHistogram", parts, start, end, partLength, histogram, featureCount);
    kernels.addHistograms(histogram, parts, featureCount);
  }

  function grow(node: Node, depth: number): TreeNode {
    const { start, end, gradient, hessian, histogram } = node;
    if (!kernels.findSplit(histogram, featureCount, gradient, hessian, end - start)) return leaf(node, settings);
    const [feature, lastLeftBin, missingGoesLeft, gain, leftGradient, leftHessian] = bestSplit;
    const left = { gradient: leftGradient, hessian: leftHessian };
    const right = { gradient: gradient - leftGradient, hessian: hessian - leftHessian };
    const branch = (left: TreeNode, right: TreeNode): TreeNode => {
      const threshold = bounds[feature][lastLeftBin - 1];
      return Object.freeze({
        feature: feature | 0,
        threshold,
        missingGoesLeft: missingGoesLeft === 1,
        gain,
        left,
        right,
      });
    };
    if (depth + 1 === settings.maxDepth) return branch(leaf(left, settings), leaf(right, settings));

    const { parts, partLength } = cutIntoParts(end - start);
    workspace.run("partition", parts, start, end, partLength, feature, 1 - missingGoesLeft, lastLeftBin);
    const middle = kernels.joinParts(start, end, partLength);
    const children = [nodeOf(left, start, middle, histogram), nodeOf(right, middle, end, histogram)];
    const smaller = children[middle - start <= end - middle ? 0 : 1];
    smaller.histogram = histogramOf(depth + 1);
    fillHistogram(smaller);
    kernels.subtractHistogram(histogram, smaller.histogram, featureCount);
    return branch(grow(children[0], depth + 1), grow(children[1], depth + 1));
  }

  return (itemCount, features) => {
    workspace.integers("features").set(features);
    featureCount = features.length;
    fillHistogram({ start: 0, end: itemCount, histogram: histogramOf(0) });
    return grow(nodeOf(sumBins(histograms.subarray(0, featureBytes / 8)), 0, itemCount, histogramOf(0)), 0);
  };
}

function nodeOf({ gradient, hessian }: Totals, start: number, end: number, histogram: number): Node {
  return { gradient, hessian, start, end, histogram };
}

/** The value that minimises a leaf's penalised second-order loss, shrunk by the learning rate. */
function leaf({ gradient, hessian }: Totals, { l1, l2, minLeafHessian, learningRate }: GrowthSettings): Leaf {
  const excess = Math.abs(gradient) - l1;
  // A leaf too light to trust can only be a root, for example when no list has two grades.
  const step = hessian < minLeafHessian / 2 || excess <= 0 ? 0 : (-Math.sign(gradient) * excess) / (hessian + l2);
  return Object.freeze({ value: learningRate * step });
}

function sumBins(sums: Float64Array): Totals {
  let gradient = 0;
  let hessian = 0;
  for (let slot = 0; slot < sums.length; slot += 2) {
    gradient += sums[slot];
    hessian += sums[slot + 1];
  }
  return { gradient, hessian };
}
