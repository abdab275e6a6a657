import { episodeReturns, pendulum, trainSac, vectorModel, withPolicy } from "@rankfolio/rl-sac";
import { expect, test } from "vitest";

test.each([0, 1, 2])("seed %i swings the pendulum up within 20,000 steps", async (seed) => {
  const model = vectorModel({ observationSize: 3, actionSize: 1, hiddenWidths: [64, 64] });
  const { weights } = await trainSac({ environment: pendulum(), model, steps: 20_000, learningRate: 1e-3, seed });
  const returns = await withPolicy(model, { weights }, (policy) =>
    episodeReturns(pendulum(), policy, { episodes: 100, seed }),
  );
  const mean = returns.reduce((sum, value) => sum + value) / returns.length;
  const deviation = Math.sqrt(returns.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (returns.length - 1));
  console.log(`Pendulum, seed ${seed}: ${mean.toFixed(0)} ± ${deviation.toFixed(0)}`);
  expect(mean).toBeGreaterThan(-200);
});
