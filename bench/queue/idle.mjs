import { setTimeout as sleep } from "node:timers/promises";

export default {
  /** Does no work, so that all the time it costs is the queue's. */
  async idle({ settings: { steps } }, { onProgress }) {
    for (let step = 0; step < steps; step++) {
      await sleep(250);
      onProgress({ fraction: step / steps, stage: "idle" });
    }
    return { score: 0, losses: Array.from({ length: 20 }, (_, epoch) => 1 / (epoch + 3)) };
  },
};
