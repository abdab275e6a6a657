import "@tensorflow/tfjs-backend-cpu";
import * as nn from "@rankfolio/nn";
import { expect, test, vi } from "vitest";
import { encoderStep, largestGap, runSteps, valuesOf } from "./cases.js";

vi.mock("onnxruntime-node", () => {
  throw new Error("not installed");
});
nn.tf.enableProdMode();

test("without the native package, the WebAssembly runtime trains to the same weights and is named", async () => {
  expect(await nn.engineName()).toBe("onnxruntime-web");
  const [web, eager] = [await runSteps(encoderStep, 5), await runSteps(encoderStep, 5, { device: "tfjs" })];
  expect(largestGap(valuesOf(web.weights), valuesOf(eager.weights))).toBeLessThan(1e-4);
});
