// Loaded before a program, this prints what all its threads used as its last line.
import { writeSync } from "node:fs";
import { isMainThread } from "node:worker_threads";

if (isMainThread) {
  process.on("exit", () => {
    const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
    const usage = {
      seconds: Math.round(process.uptime()),
      processorSeconds: Math.round((userCPUTime + systemCPUTime) / 1e6),
      peakMb: Math.round(maxRSS / 1024),
    };
    writeSync(process.stdout.fd, `\n${JSON.stringify(usage)}\n`);
  });
}
