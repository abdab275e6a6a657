import { type Timing, withPeer } from "../harness.js";
import { ENCODER_SCRIPT, raceEncoder } from "./encoder.js";
import { ENCODER_SIZES } from "./encoder-step.js";

const STEPS_PER_TURN = { S: 300, M: 30, L: 2 } as const;

export default function encoderSteps(python: string): Promise<Timing[]> {
  return withPeer({ python, script: ENCODER_SCRIPT }, async (peer) => {
    const timings = [];
    for (const label of ["S", "M", "L"] as const) {
      const work = { size: ENCODER_SIZES[label], device: "cpu", stepsPerTurn: STEPS_PER_TURN[label] } as const;
      for (const engine of ["PyTorch eager", "JAX"] as const) {
        timings.push(await raceEncoder(peer, { ...work, name: `encoder step ${label}`, engine }));
      }
    }
    return timings;
  });
}
