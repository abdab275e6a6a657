import type { TaskOptions } from "@rankfolio/core";
import cliProgress from "cli-progress";

const LOG_INTERVAL_MS = 15_000;

/** Runs long work with its progress and time remaining on standard error. */
export async function withProgress<T>(work: (task: TaskOptions) => Promise<T>): Promise<T> {
  const bar = new cliProgress.SingleBar({
    noTTYOutput: true,
    notTTYSchedule: LOG_INTERVAL_MS,
    clearOnComplete: true,
    // Otherwise the bar turns the terminal's wrapping off, and Ctrl-C leaves it so.
    linewrap: true,
    // The bar's own estimate follows the last few updates, and so swings with every change of model.
    format: (options, { progress, startTime }, { stage }) => {
      const seconds = ((Date.now() - startTime) / 1000) * (1 / progress - 1);
      const left =
        progress > 0.005
          ? `about ${cliProgress.Format.TimeFormat(5 * Math.ceil(seconds / 5), options, 1)} left`
          : "estimating";
      return `${Math.floor(100 * progress)}% | ${left} | ${stage}`;
    },
  });
  let started = false;
  try {
    return await work({
      // Work that can be aborted yields to the event loop, where the bar is drawn.
      signal: new AbortController().signal,
      onProgress({ fraction, stage }): void {
        if (!started) bar.start(1, fraction, { stage });
        started = true;
        bar.update(fraction, { stage });
      },
    });
  } finally {
    bar.stop();
  }
}
