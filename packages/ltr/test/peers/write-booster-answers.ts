// Renews what the quick tests compare with: npx tsx packages/ltr/test/peers/write-booster-answers.ts
import { writeFileSync } from "node:fs";
import { runPeers } from "./boosters.js";
import { equalSettings, equalSettingsJob } from "./equal-settings.js";
import { lightgbmJob, missingValueRules } from "./lightgbm-models.js";

const jobs = [
  ...equalSettings.map((settings) => ({ name: settings.name, job: equalSettingsJob(settings, 1) })),
  ...Object.entries(missingValueRules).map(([name, rule]) => ({
    name,
    job: lightgbmJob({ ...rule, n_estimators: 3, num_leaves: 12 }),
  })),
];
const lines = runPeers(jobs.map(({ job }) => job)).map(({ scores, text }, index) => {
  const rounded = scores.map((score) => Number(score.toFixed(8)));
  return `${JSON.stringify(jobs[index].name)}: ${JSON.stringify({ scores: rounded, text })}`;
});
writeFileSync(new URL("../fixtures/booster-answers.json", import.meta.url), `{\n${lines.join(",\n")}\n}\n`);
