import { type Device, withExecutor } from "@rankfolio/nn";
import { type Peer, race, requireSame, type Timing } from "../harness.js";
import { type EncoderSize, encoderBatch, encoderStep, LEARNING_RATE } from "./encoder-step.js";

export const ENCODER_SCRIPT = new URL("encoder.py", import.meta.url);

/** The keys of `ENGINES` in encoder.py. */
export type Engine = "PyTorch eager" | "PyTorch CUDA graph" | "JAX";

export interface EncoderRace {
  readonly name: string;
  readonly size: EncoderSize;
  readonly device: Device;
  readonly engine: Engine;
  readonly stepsPerTurn: number;
}

const CHECKED_STEPS = 5;

/** Both sides start from the same weights. Each step takes its batch from host memory and returns its loss there. */
export function raceEncoder(peer: Peer, { name, size, device, engine, stepsPerTurn }: EncoderRace): Promise<Timing> {
  return withExecutor({ device, seed: 0 }, async (executor) => {
    const program = await executor.compile(encoderStep(size));
    const batch = encoderBatch(size);
    const train = async (steps: number): Promise<number[]> => {
      const losses = [];
      for (let step = 0; step < steps; step++) losses.push((await program.run(batch)).loss[0]);
      return losses;
    };
    const weights = await executor.read("net");
    await peer.call("prepare", { engine, on_card: device !== "cpu", size, weights, batch, rate: LEARNING_RATE });
    return race({
      name,
      async check() {
        const theirs = await peer.call<number[]>("train", { steps: CHECKED_STEPS });
        requireSame(`The losses of ${name}`, await train(CHECKED_STEPS), theirs, 1e-4);
      },
      ours: () => train(stepsPerTurn),
      peers: { [engine]: () => peer.time("train", { steps: stepsPerTurn }) },
      turns: 9,
      stepsPerTurn,
    });
  });
}
