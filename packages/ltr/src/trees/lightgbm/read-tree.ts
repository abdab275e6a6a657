import type { Split, TreeNode } from "../tree.js";
import { CATEGORICAL, MISSING_GOES_LEFT, NAN_IS_MISSING, ZERO_IS_MISSING } from "./format.js";
import { damaged, readIntegers, readNumbers, refuse, type Section } from "./sections.js";

/** Far deeper than boosting grows a tree, and well within the call stack. */
const MAX_DEPTH = 1000;

export function readTree(section: Section, featureCount: number): TreeNode {
  if ((section.fields.get("is_linear") ?? "0") !== "0") {
    refuse(`${section.name} has linear leaves, which are not supported. Train with linear_tree=false.`);
  }
  const [leafCount] = readIntegers(section, "num_leaves", 1, 1);
  const values = readNumbers(section, "leaf_value", leafCount, Number.isFinite);
  const splitCount = leafCount - 1;
  const rules = readRules(section, splitCount, featureCount);
  const [lefts, rights] = ["left_child", "right_child"].map((key) =>
    readIntegers(section, key, splitCount, -leafCount, splitCount - 1),
  );
  const reached = new Set<number>();

  function build(place: number, depth: number): TreeNode {
    if (reached.has(place)) damaged(section, "reaches a node twice");
    if (depth > MAX_DEPTH) refuse(`${section.name} is over ${MAX_DEPTH} splits deep. Train with a lower max_depth.`);
    reached.add(place);
    if (place < 0) return Object.freeze({ value: values[~place] });
    const [left, right] = [build(lefts[place], depth + 1), build(rights[place], depth + 1)];
    return Object.freeze({ ...rules[place], left, right });
  }

  const root = build(splitCount > 0 ? 0 : ~0, 0);
  if (reached.size < splitCount + leafCount) damaged(section, "has nodes that nothing leads to");
  return root;
}

function readRules(section: Section, count: number, featureCount: number): Omit<Split, "left" | "right">[] {
  const features = readIntegers(section, "split_feature", count, 0, featureCount - 1);
  const thresholds = readNumbers(section, "threshold", count);
  const gains = readNumbers(section, "split_gain", count);
  const types = readIntegers(section, "decision_type", count, 0, NAN_IS_MISSING | MISSING_GOES_LEFT | CATEGORICAL);
  return types.map((type, place) => {
    if (type & CATEGORICAL) {
      refuse(`${section.name} has a categorical split, which is not supported. Train on numeric or one-hot features.`);
    }
    const threshold = thresholds[place];
    const hasMissingRule = type & (ZERO_IS_MISSING | NAN_IS_MISSING);
    return {
      feature: features[place],
      threshold,
      missingGoesLeft: hasMissingRule ? (type & MISSING_GOES_LEFT) !== 0 : 0 <= threshold,
      ...(type & ZERO_IS_MISSING ? { zeroIsMissing: true } : {}),
      gain: gains[place],
    };
  });
}
