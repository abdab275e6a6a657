import { type Arrays, type Shape, withExecutor } from "@rankfolio/nn";

/** What an update with this seed draws: first for the actions after each step, then for the actor's own loss. */
export function sacNoise(shape: Shape, seed: number): Promise<Arrays<"next_noise" | "noise">> {
  return withExecutor({}, async (executor) => {
    const program = await executor.compile({
      inputs: {},
      compute: (scope) => ({ next_noise: scope.normal(shape), noise: scope.normal(shape) }),
    });
    return program.run({}, seed);
  });
}
