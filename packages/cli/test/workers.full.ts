import { expect, onTestFinished, test } from "vitest";
import { temporaryFolder } from "../../../test/support/folders.js";
import { hasServer, NO_SERVER, until } from "../../../test/support/queue.js";
import { finish, start, startFleet } from "./workers.js";

test.for([
  // Enough trials for the search to adapt and to prune.
  "rank --from 2001-06-01 --to 2002-01-01 --models mlp,lambdamart,listnet-reranked,cost-aware --trials 12",
  "stockformer --models buy-and-hold,sac --seeds 3",
])("%s: one thread, two threads and three worker processes agree, through crashes", async (line, { skip }) => {
  skip(!hasServer, NO_SERVER);
  const args = [...line.split(" "), "--json"];
  const one = await finish(...args, "--workers", "1");
  expect((await finish(...args, "--workers", "2")).stdout).toBe(one.stdout);

  const fleet = await startFleet(3);
  const queued = [...args, "--redis", fleet.url, "--out", temporaryFolder(onTestFinished)];
  const killed = start(...queued);
  await until(() => fleet.workers.every(({ output }) => output.stderr.includes("started")));
  await fleet.workers[0].kill();
  await fleet.kill();
  await fleet.start();
  await fleet.workers[1].prints("finished");
  await killed.kill();
  expect((await finish(...queued)).stdout).toBe(one.stdout);
  const finished = fleet.workers.flatMap(({ output }) => output.stderr.match(/finished: .*/g) ?? []);
  expect(new Set(finished).size).toBe(finished.length);
});
