import type { Timing } from "../harness.js";
import { encoderStep } from "./encoder.js";
import { raceStep } from "./training-step.js";

const STEPS_PER_TURN = { S: 300, M: 30, L: 2 } as const;

export default async function encoderSteps(python: string): Promise<Timing[]> {
  const timings = [];
  for (const size of ["S", "M", "L"] as const) {
    const options = {
      python,
      device: "cpu",
      engines: ["PyTorch eager", "JAX"],
      stepsPerTurn: STEPS_PER_TURN[size],
    } as const;
    timings.push(...(await raceStep(encoderStep(size), options)));
  }
  return timings;
}
