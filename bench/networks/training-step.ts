import { type Arrays, type Device, type ProgramDefinition, type Weights, withExecutor } from "@rankfolio/nn";
import { race, requireSame, type Timing, withPeer } from "../harness.js";

/** The keys of `makers` in engines.py. */
export type Engine = "PyTorch eager" | "PyTorch CUDA graph" | "JAX";

/** One training step, which `script` repeats in each engine. */
export interface TrainingStep {
  readonly name: string;
  readonly script: URL;
  readonly program: ProgramDefinition<string, "loss">;
  readonly batch: Arrays;
  /** The scopes whose first weights the peer takes. */
  readonly scopes: readonly string[];
  /** For the peer: its settings, and the noise that our program draws from seed 0. */
  readonly settings: object;
  readonly noise?: Weights;
}

export interface StepRace {
  readonly python: string;
  readonly device: Device;
  readonly engines: readonly Engine[];
  readonly stepsPerTurn: number;
  readonly turns?: number;
}

const CHECKED_STEPS = 4;

/** Both sides start from the same weights. Each step takes its batch from host memory and returns its loss there. */
export function raceStep(
  step: TrainingStep,
  { python, device, engines, stepsPerTurn, turns = 9 }: StepRace,
): Promise<Timing[]> {
  const { name, script, settings } = step;
  const shaped = Object.entries(step.program.inputs).map(([input, shape]) => [
    input,
    { shape, values: step.batch[input] },
  ]);
  const batch = { ...Object.fromEntries(shaped), ...step.noise };
  return withPeer({ python, script }, async (peer) => {
    const timings = [];
    for (const engine of engines) {
      const timing = await withExecutor({ device, seed: 0 }, async (executor) => {
        const program = await executor.compile(step.program);
        const train = async (steps: number): Promise<number[]> => {
          const losses = [];
          while (losses.length < steps) losses.push((await program.run(step.batch, 0)).loss[0]);
          return losses;
        };
        const weights = await executor.read(...step.scopes);
        await peer.call("prepare", { engine, weights, batch, settings, on_card: device !== "cpu" });
        return race({
          name,
          async check() {
            const theirs = await peer.call<number[]>("train", { steps: CHECKED_STEPS });
            requireSame(`The losses of ${name} beside ${engine}`, await train(CHECKED_STEPS), theirs, 1e-4);
          },
          ours: () => train(stepsPerTurn),
          peers: { [engine]: () => peer.time("train", { steps: stepsPerTurn }) },
          turns,
          stepsPerTurn,
        });
      });
      timings.push(timing);
    }
    return timings;
  });
}
