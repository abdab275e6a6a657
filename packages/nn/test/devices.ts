import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Device } from "@rankfolio/nn";
import koffi from "koffi";
import { afterAll } from "vitest";
import { temporaryFolder } from "../../../test/support/folders.js";

/** With RANKFOLIO_DEVICES set, as bench/gpu/run.ts does, those devices are tested on the machine's own card. */
const real = process.env.RANKFOLIO_DEVICES?.split(",") as Device[] | undefined;

/** The devices to hold against eager TensorFlow.js. Without a card, `cuda` runs on the mock below. */
export function conformingDevices(): Device[] {
  if (!real) mockCard();
  return real ?? ["cpu", "webgpu", "cuda"];
}

export function cudaToolkit() {
  const prefix = process.env.RANKFOLIO_CUDA_TOOLKIT;
  if (!prefix) throw new Error("Set RANKFOLIO_CUDA_TOOLKIT as docs/devices.md describes.");
  const [target] = readdirSync(join(prefix, "targets"));
  return { lib: join(prefix, "targets", target, "lib"), include: join(prefix, "targets", target, "include") };
}

const loaded: unknown[] = [];

/** Builds mock-card.cc and points CUDA_PATH at it. The compiler is the real NVRTC. */
export function mockCard() {
  const { lib, include } = cudaToolkit();
  const folder = temporaryFolder(afterAll);
  const fileOf = (name: string) => fileURLToPath(new URL(`mock-card/${name}`, import.meta.url));
  const driver = join(folder, "lib", "libcuda.so.1");
  mkdirSync(join(folder, "lib"));
  const flags = ["-std=c++20", "-O1", "-shared", "-fPIC", `-DHOST_KERNELS="${fileOf("host-kernels.h")}"`];
  execFileSync("c++", [...flags, "-I", include, "-o", driver, fileOf("mock-card.cc")]);
  symlinkSync(driver, join(folder, "lib", "libcublas.so.13"));
  // Once loaded, NVRTC is found by its name. It must not lie beside the mock, which it would take for a whole driver.
  loaded.push(koffi.load(join(lib, "libnvrtc.so.13")));
  Object.assign(process.env, { CUDA_PATH: folder, XDG_CACHE_HOME: folder });
  const library = koffi.load(driver);
  return {
    folder,
    get: library.func("double mockGet(const char *name)") as (name: string) => number,
    set: library.func("void mockSet(const char *name, double value)") as (name: string, value: number) => void,
  };
}
