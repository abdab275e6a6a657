// What the queue costs a trial. Run with: npx tsx bench/queue/overhead.ts

import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type * as ResearchNode from "@rankfolio/research/node";
import { Redis } from "ioredis";
import { type Defer, temporaryFolder } from "../../test/support/folders.js";
import { launch, startServer } from "../../test/support/queue.js";

const pathOf = (file: string): string => fileURLToPath(new URL(file, import.meta.url));
const { openRunner }: typeof ResearchNode = await import(pathOf("../../dist/research/node.js"));

const THREADS = 8;
const LONG_SECONDS = 20;
const cleanUps: Parameters<Defer>[0][] = [];
const defer: Defer = (cleanUp) => void cleanUps.unshift(cleanUp);

try {
  const { url } = await startServer(defer);
  const modules = [pathOf("idle.mjs")];
  const flags = ["--redis", url, "--workers", String(THREADS), "--module", ...modules];
  await launch(defer, process.execPath, [pathOf("../../dist/cli.js"), "worker", ...flags]).prints("Serving");
  const runner = await openRunner({ modules, redis: url, journal: join(temporaryFolder(defer), "journal") });
  const redis = new Redis(url);
  defer(() => redis.disconnect());
  defer(() => runner.close());

  async function clocks(): Promise<number[]> {
    const seconds = [...(await redis.info("cpu")).matchAll(/^used_cpu_(?:sys|user):(.+)/gm)].map(([, s]) => Number(s));
    const { user, system } = process.cpuUsage();
    return [performance.now(), 1000 * (seconds[0] + seconds[1]), (user + system) / 1000];
  }
  async function measure(count: number, work: () => Promise<unknown>): Promise<object> {
    const before = await clocks();
    await work();
    const [wallMs, serverCpuMs, coordinatorCpuMs] = (await clocks()).map((ms, clock) =>
      Number(((ms - before[clock]) / count).toFixed(2)),
    );
    return { wallMs, serverCpuMs, coordinatorCpuMs };
  }

  let seed = 0;
  const shared = runner.withData({ values: new Float64Array(8) });
  const trial = (steps = 0, run = shared): Promise<unknown> =>
    run({ module: "idle", settings: { steps }, seed: seed++ });
  async function inTurn(count: number, work: () => Promise<unknown>): Promise<void> {
    for (let done = 0; done < count; done++) await work();
  }
  const atOnce = (count: number, steps: number): Promise<unknown> =>
    Promise.all(Array.from({ length: count }, () => trial(steps)));
  const withFreshData = (): Promise<unknown> => trial(0, runner.withData(new Float64Array(625_000).fill(seed)));

  await atOnce(THREADS, 8);
  await inTurn(200, trial);
  console.table({
    "an empty trial": await measure(1000, () => inTurn(1000, trial)),
    "an empty trial with 5 MB of new data": await measure(20, () => inTurn(20, withFreshData)),
    "each second that a trial runs": await measure(THREADS * LONG_SECONDS, () => atOnce(THREADS, 4 * LONG_SECONDS)),
  });
} finally {
  for (const cleanUp of cleanUps) await cleanUp();
}
