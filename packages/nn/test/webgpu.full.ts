import { engineName } from "@rankfolio/nn";
import { expect, test, vi } from "vitest";

test("without a driver, webgpu says what to install and does not run on the CPU", async () => {
  vi.stubEnv("VK_DRIVER_FILES", "no-such-driver.json");
  await expect(engineName({ device: "webgpu" })).rejects.toThrow(/"webgpu" found no card.*Vulkan driver/);
});
