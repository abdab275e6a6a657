import { execFileSync } from "node:child_process";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../../packages/report/scripts/browser.js";

const PROGRAM = `
  import { backtest, topBottom } from "rankfolio/backtest";
  import { formatPanel, parsePrices, syntheticMarket } from "rankfolio/data";
  import { gradedLabels, momentumFeatures, predictPanel, toLabelledLists } from "rankfolio/features";
  import { lambdaMart } from "rankfolio/ltr/trees";
  import { sharpe } from "rankfolio/metrics";

  globalThis.outcome = (async () => {
    const { prices } = parsePrices(formatPanel(syntheticMarket({ seed: 1 }).close));
    const features = momentumFeatures(prices);
    const train = toLabelledLists(features, gradedLabels(prices), { rows: { start: 0, end: 900 } });
    const model = await lambdaMart({ rounds: 20 }).fit(train);
    const scores = await predictPanel(model, features, { rows: { start: 902, end: prices.times.length } });
    const { returns } = backtest({ prices, weights: topBottom(scores, { k: 3 }), costBps: 1 });
    return sharpe(returns, { periodsPerYear: 252 });
  })();`;

test("data, features, LambdaMART, the backtest and metrics give Node's result in Chromium", async () => {
  const { outputFiles, metafile } = await build({
    stdin: { contents: PROGRAM, resolveDir: process.cwd() },
    // Without the paths of tsconfig.json, the imports resolve to the built package.
    tsconfig: "tsconfig.base.json",
    platform: "browser",
    format: "esm",
    bundle: true,
    write: false,
    metafile: true,
  });
  const inputs = Object.keys(metafile.inputs).join("\n");
  expect(inputs).toContain("dist/ltr/trees.js");
  expect(inputs).not.toMatch(/tensorflow|onnxruntime/);

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.addScriptTag({ type: "module", content: outputFiles[0].text });
  const inBrowser = await (await page.waitForFunction("globalThis.outcome")).jsonValue();
  const script = `${PROGRAM}\nconsole.log(await outcome);`;
  const inNode = Number(execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" }));
  expect(Number.isFinite(inNode)).toBe(true);
  expect(inBrowser).toBeCloseTo(inNode, 9);
});
