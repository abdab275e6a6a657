// Prints the CPU time of what a training loop calls: gathering a row's inputs, and stepping the environment.
import { tradingEnvironment } from "@rankfolio/backtest";
import { createRandom } from "@rankfolio/core";
import { syntheticMarket } from "@rankfolio/data";
import { barInputs, fitBarScaling, WINDOW_CHANNELS } from "@rankfolio/features";

const DAYS = 3329;
const random = createRandom(1);

function time<T>(name: string, calls: number, work: () => T): T {
  const before = process.cpuUsage();
  for (let call = 1; call < calls; call++) work();
  const result = work();
  const { user, system } = process.cpuUsage(before);
  console.log(`  ${name}: ${Number(((user + system) / 1000 / calls).toPrecision(2))} ms`);
  return result;
}

for (const assets of [112, 500]) {
  console.log(`${assets} assets, ${DAYS} days`);
  const bars = syntheticMarket({ seed: 1, assets, days: DAYS });
  const scaling = time("fitBarScaling", 1, () => fitBarScaling(bars, { rows: { start: 0, end: 2264 } }));
  const inputs = time("barInputs", 1, () => barInputs(bars, scaling));
  const out = new Float32Array(assets * scaling.windowBars * WINDOW_CHANNELS);
  const anyRow = (): number => inputs.firstRow + random.integer(DAYS - inputs.firstRow);
  for (let call = 0; call < 200; call++) inputs.writeCovariance(anyRow(), out);
  for (const writer of ["writeWindows", "writeIndicators", "writeCovariance"] as const) {
    time(writer, writer === "writeIndicators" ? 10_000 : 500, () => inputs[writer](anyRow(), out));
  }
  const actions = Array.from({ length: 16 }, () =>
    Float32Array.from({ length: assets }, () => 2 * random.uniform() - 1),
  );
  for (const mode of ["weights", "shares"] as const) {
    const environment = tradingEnvironment({ bars, costBps: 10, actions: mode });
    environment.reset(0);
    time(`step, ${mode}`, 20_000, () => {
      if (environment.step(actions[random.integer(actions.length)]).truncated) environment.reset(0);
    });
  }
}
