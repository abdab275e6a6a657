import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const packages = fileURLToPath(new URL("packages", import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^@rankfolio\/([\w-]+)$/, replacement: `${packages}/$1/src/index.ts` },
      { find: /^@rankfolio\/([\w-]+)\/([\w-]+)$/, replacement: `${packages}/$1/src/$2.ts` },
    ],
  },
  test: {
    // The default leaves one core idle, which on a small machine is half of them.
    maxWorkers: "100%",
    testTimeout: 300_000,
    hookTimeout: 300_000,
    projects: [
      { extends: true, test: { name: "quick", include: ["{packages/*/,}test/**/*.test.ts"] } },
      { extends: true, test: { name: "full", include: ["{packages/*/,}test/**/*.full.ts"], testTimeout: 3_600_000 } },
    ],
  },
});
