import { DivergenceError, deriveSeed, requireInteger } from "@rankfolio/core";
import type { Executor } from "../executors/executor.js";
import { type Shape, sizeOf } from "../graph/shape.js";
import { type Arrays, allocate, type Program, type Shapes, type Tensors } from "../program.js";
import type { Scope } from "../scope.js";
import { type Tensor, tf } from "../tf.js";
import { isUnder, type Weights } from "../weights.js";
import { accumulate, differentiate } from "./gradients.js";
import { adam } from "./updates.js";

/** A data set that is gathered one example at a time, so that it need never be stored whole. */
export interface Examples<Input extends string> {
  readonly count: number;
  /**
   * Writes one example into zeroed arrays of the inputs' shapes. `seed` is for random masks or augmentation: it differs
   * from step to step in training, and never changes in validation.
   */
  write(index: number, target: Arrays<Input>, seed: number): void;
}

export interface BatchLoss<Input extends string> {
  /** The shape of each input for one example. */
  readonly inputs: Shapes<Input>;
  /** One loss for each example. The inputs have the examples as their first axis. */
  readonly loss: (scope: Scope, inputs: Tensors<Input>) => Tensor;
  /** Examples in one optimiser step. */
  readonly batchSize: number;
  /** Examples in one pass, where a whole batch would take too much memory. Their gradients add up. */
  readonly passSize?: number;
}

/** The inputs of a program for several examples, and a view of each example's part. */
export class BatchBuffers<Input extends string> {
  readonly shapes: Shapes<Input>;
  readonly arrays: Arrays<Input>;
  readonly #slots: Arrays<Input>[];

  constructor(inputs: Shapes<Input>, size: number) {
    const entries = Object.entries<Shape>(inputs) as [Input, Shape][];
    this.shapes = Object.fromEntries(
      entries.map(([name, shape]) => [name, [size, ...shape]]),
    ) as unknown as Shapes<Input>;
    this.arrays = allocate(this.shapes);
    this.#slots = Array.from({ length: size }, (_, slot) => {
      const views = entries.map(([name, shape]) => [
        name,
        this.arrays[name].subarray(slot * sizeOf(shape), (slot + 1) * sizeOf(shape)),
      ]);
      return Object.fromEntries(views);
    });
  }

  /** Spare slots repeat the last example, since a network may turn zeros into NaN. */
  fill(examples: Examples<Input>, indices: ArrayLike<number>, seed: number): void {
    for (const array of Object.values<Float32Array>(this.arrays)) array.fill(0);
    this.#slots.forEach((target, slot) => {
      const index = indices[Math.min(slot, indices.length - 1)];
      // Cheaper than deriving a seed, which would take longer than writing a small example.
      examples.write(index, target, seed + index);
    });
  }
}

/** What a pass does besides computing its loss. */
type Pass = "evaluate" | "accumulate" | "update";

const OPTIMIZER = "optimizer";
const SHARES = "#shares";
const RATE = "#rate";

/** Compiles a loss into training and evaluation passes, and runs batches through them. */
export class BatchRunner<Input extends string> {
  readonly #executor: Executor;
  readonly #loss: BatchLoss<Input>["loss"];
  readonly #accumulates: boolean;
  readonly #buffers: BatchBuffers<Input>;
  /** Each example's share of the mean loss; 0 for a spare slot. */
  readonly #shares: Float32Array;
  readonly #programs = new Map<Pass, Program<string, "loss">>();

  constructor(executor: Executor, { inputs, loss, batchSize, passSize = batchSize }: BatchLoss<Input>) {
    requireInteger("batchSize", batchSize, 1);
    requireInteger("passSize", passSize, 1);
    this.#executor = executor;
    this.#loss = loss;
    this.#accumulates = passSize < batchSize;
    this.#shares = new Float32Array(Math.min(passSize, batchSize));
    this.#buffers = new BatchBuffers(inputs, this.#shares.length);
  }

  /** Takes one optimiser step, and returns the batch's mean loss before it. */
  step(examples: Examples<Input>, batch: Int32Array, learningRate: number, seed: number): Promise<number> {
    return this.#meanLoss(examples, batch, seed, learningRate);
  }

  /** The mean loss of all the examples, without dropout. */
  evaluate(examples: Examples<Input>, seed: number): Promise<number> {
    const all = new Int32Array(examples.count).map((_, index) => index);
    return this.#meanLoss(examples, all, seed);
  }

  async parameters(): Promise<Weights> {
    const entries = Object.entries(await this.#executor.read()).filter(([path]) => !isUnder(path, OPTIMIZER));
    const broken = entries.find(([, { values }]) => !values.every(Number.isFinite));
    if (broken) throw new DivergenceError(`Training diverged: ${broken[0]} is not finite. Lower the learning rate.`);
    return Object.fromEntries(entries);
  }

  async #meanLoss(
    examples: Examples<Input>,
    indices: Int32Array,
    seed: number,
    learningRate?: number,
  ): Promise<number> {
    const size = this.#shares.length;
    const inputs = { ...this.#buffers.arrays, [SHARES]: this.#shares, [RATE]: Float32Array.of(learningRate ?? 0) };
    let mean = 0;
    for (let start = 0; start < indices.length; start += size) {
      const part = indices.subarray(start, start + size);
      this.#buffers.fill(examples, part, seed);
      this.#shares.fill(0).fill(1 / indices.length, 0, part.length);
      const pass = learningRate === undefined ? "evaluate" : start + size < indices.length ? "accumulate" : "update";
      const program = this.#programs.get(pass) ?? (await this.#compile(pass));
      mean += (await program.run(inputs, deriveSeed(seed, start))).loss[0];
    }
    return mean;
  }

  async #compile(pass: Pass): Promise<Program<string, "loss">> {
    const program = await this.#executor.compile<string, "loss">({
      inputs: { ...this.#buffers.shapes, [SHARES]: [this.#shares.length], [RATE]: [] },
      compute: (scope, inputs) => {
        const meanLoss = (): Tensors<"loss"> => {
          const losses = this.#loss(scope.withTraining(pass !== "evaluate"), inputs as Tensors<Input>);
          tf.util.assertShapesMatch(losses.shape, inputs[SHARES].shape, "The loss must give one number an example:");
          return { loss: tf.sum(tf.mul(losses, inputs[SHARES])) };
        };
        if (pass === "evaluate") return meanLoss();
        const { loss, gradients } = differentiate(scope, meanLoss);
        const optimizer = scope.at(OPTIMIZER);
        const total = this.#accumulates
          ? accumulate(optimizer.at("batch"), gradients, { reset: pass === "update" })
          : gradients;
        if (pass === "update") adam(optimizer, total, { learningRate: inputs[RATE] });
        return { loss };
      },
    });
    this.#programs.set(pass, program);
    return program;
  }
}
