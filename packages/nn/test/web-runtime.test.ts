import "@tensorflow/tfjs-backend-cpu";
import * as nn from "@rankfolio/nn";
import { expect, test, vi } from "vitest";
import { encoderStep, gapFromEager, programs } from "./cases.js";

vi.mock("onnxruntime-node", () => {
  throw new Error("not installed");
});
nn.tf.enableProdMode();

test("without the native package, the WebAssembly runtime trains to the same weights and is named", async () => {
  expect(await nn.engineName()).toBe("onnxruntime-web");
  expect(await gapFromEager(encoderStep, 5, "cpu")).toBeLessThan(1e-4);
  expect(await gapFromEager(programs["long vectors that move in overlapping parts"], 2, "cpu")).toBeLessThan(1e-5);
});
