import { execFileSync } from "node:child_process";
import { type Browser, chromium } from "playwright-core";

/** The Chromium that RANKFOLIO_CHROMIUM names, or else the one on the path. */
export function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: process.env.RANKFOLIO_CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
}
