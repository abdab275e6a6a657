import { requireNumber, requirePositive } from "@rankfolio/core";
import type { Tensors } from "../program.js";
import type { Scope, Step } from "../scope.js";
import { type Tensor, tf } from "../tf.js";
import { isUnder } from "../weights.js";
import { flatten, unflatten } from "./gradients.js";

export interface AdamOptions {
  /** Feed it as a tensor to change it between runs. */
  readonly learningRate: number | Tensor;
  /** Default 0.9. */
  readonly beta1?: number;
  /** Default 0.999. */
  readonly beta2?: number;
  /** Default 1e-8. */
  readonly epsilon?: number;
}

/** Takes one Adam step (Kingma and Ba, 2015) on the parameters that have gradients. Its moments live under `scope`. */
export function adam(scope: Scope, gradients: Tensors, options: AdamOptions): void {
  const { learningRate, beta1 = 0.9, beta2 = 0.999, epsilon = 1e-8 } = options;
  if (typeof learningRate === "number") requirePositive("adam: learningRate", learningRate);
  requireNumber("adam: beta1", beta1, 0, 1);
  requireNumber("adam: beta2", beta2, 0, 1);
  requirePositive("adam: epsilon", epsilon);
  const decayedSum = (name: string, decay: number | Tensor, term: Tensor): Tensor => {
    const sum = tf.add(tf.mul(scope.state(name, term.shape), decay), term);
    scope.assign(name, sum);
    return sum;
  };
  // Moments are kept as sums beside their total weights. That is Adam's bias correction, in fewer passes over memory.
  const gradient = flatten(gradients);
  const sum = decayedSum("sum", beta1, gradient);
  const squares = decayedSum("squares", beta2, tf.square(gradient));
  const [weight, squaresWeight] = tf.unstack(decayedSum("weights", tf.tensor1d([beta1, beta2]), tf.ones([2])));
  const root = tf.sqrt(squaresWeight);
  const direction = tf.div(sum, tf.add(tf.sqrt(squares), tf.mul(root, epsilon)));
  const rate = tf.mul(learningRate, tf.div(root, weight));
  updateFlat(scope.step, Object.keys(gradients), (values) => tf.sub(values, tf.mul(direction, rate)));
}

/**
 * Moves each parameter under `target` a `fraction` of the way to its namesake under `source` (Polyak averaging).
 * The program must already have used both.
 */
export function blendInto(target: Scope, source: Scope, fraction: number): void {
  requireNumber("blendInto: fraction", fraction, 0, 1);
  const { step } = target;
  const paths = [...step.values.keys()].filter((path) => isUnder(path, target.path));
  if (paths.length === 0) throw new RangeError(`blendInto: the program has used nothing under "${target.path}" yet.`);
  const sourcePaths = paths.map((path) => source.path + path.slice(target.path.length));
  const goal = flatten(currentValues(step, sourcePaths));
  updateFlat(step, paths, (values) => tf.add(values, tf.mul(tf.sub(goal, values), fraction)));
}

function updateFlat(step: Step, paths: readonly string[], update: (values: Tensor) => Tensor): void {
  const before = currentValues(step, paths);
  for (const [path, value] of Object.entries(unflatten(update(flatten(before)), before))) step.assign(path, value);
}

function currentValues(step: Step, paths: readonly string[]): Tensors {
  const missing = paths.find((path) => !step.values.has(path));
  if (missing) throw new RangeError(`The program has not used ${missing}, so it cannot update from it.`);
  return Object.fromEntries(paths.map((path) => [path, step.values.get(path) as Tensor]));
}
