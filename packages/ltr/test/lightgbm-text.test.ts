import { fromLightGbmText, lambdaMart, regressionTrees, toLightGbmText } from "@rankfolio/ltr/trees";
import { expect, test } from "vitest";
import answers from "./fixtures/booster-answers.json";
import { largestGap } from "./peers/boosters.js";
import { missingValueRules, probeLists, trainingLists } from "./peers/lightgbm-models.js";

test.each(Object.keys(missingValueRules))("LightGBM's text gives LightGBM's scores: %s", async (name) => {
  const { text, scores } = answers[name];
  const model = fromLightGbmText(text.replaceAll("\n", "\r\n"), { featureNames: probeLists.featureNames });
  for (const copy of [model, fromLightGbmText(toLightGbmText(model))]) {
    expect(largestGap(await copy.predict(probeLists), scores)).toBeLessThan(1e-8);
  }
});

test("our text holds every tree and name exactly", async () => {
  const featureNames = ["rate spread", "a=b,c", "", "größe\n"];
  for (const ranker of [lambdaMart({ rounds: 10 }), regressionTrees({ rounds: 2, minLeafItems: 1e4 })]) {
    const model = await ranker.fit({ ...trainingLists, featureNames });
    const copy = fromLightGbmText(toLightGbmText(model));
    expect([copy.featureNames, copy.trees, copy.importance]).toEqual([featureNames, model.trees, model.importance]);
  }
});

test("a model that stopped early predicts the same once read back", async () => {
  const ranker = lambdaMart({ learningRate: 0.5, patienceRounds: 3 });
  const model = await ranker.fit(trainingLists, { validation: probeLists });
  expect(model.trees.length).toBeLessThan(97);
  expect(await fromLightGbmText(toLightGbmText(model)).predict(probeLists)).toEqual(await model.predict(probeLists));
});

test.each([
  [/^tree/, "{", /starts with the line "tree"/],
  [/end of trees.*/s, "", /cut short/],
  [/Tree=2.*(?=end of trees)/s, "", /3 values for tree_sizes/],
  ["num_class=1", "num_class=3", /multi-class/],
  ["objective=lambdarank", "objective=binary sigmoid:1", /transforms/],
  ["is_linear=0", "is_linear=1", /linear leaves/],
  [/decision_type=\d+/, "decision_type=1", /categorical/],
  [/left_child=\S+/, "left_child=0", /reaches a node twice/],
  [/split_feature=\d/, "split_feature=4", /"4" for split_feature/],
  [/leaf_value=\S+/, "leaf_value=nan", /"nan" for leaf_value/],
])("refuses a text in which %s became %j", (pattern, replacement, message) => {
  expect(() => fromLightGbmText(answers["NaN is missing"].text.replace(pattern, replacement))).toThrow(message);
});
