import type { Graph } from "../graph/graph.js";
import { type Block, blockOf, packState } from "../graph/pack.js";
import { type Shape, sizeOf } from "../graph/shape.js";
import { type Program, type ProgramDefinition, requireInputs, requireNoiseSeed } from "../program.js";
import { trace } from "../trace/trace.js";
import { type Declaration, firstValues, isUnder, requireShape, type StoredTensor, type Weights } from "../weights.js";
import type { Executor, ExecutorOptions } from "./executor.js";

/** What a device must do to run traced programs: keep named flat arrays, and replay graphs over them. */
export interface GraphRunner {
  readonly engine: string;
  load(graph: Graph): Promise<Program>;
  /** The caller does not change the array, or keep it past its next call. */
  readState(name: string): Promise<Float32Array>;
  /** The runner may keep the array. A name keeps the size that it first had. */
  writeState(name: string, values: Float32Array): Promise<void>;
  release(): Promise<void>;
}

/** Traces each program once, and packs its parameters into flat blocks on the runner. */
export class GraphExecutor implements Executor {
  readonly engine: string;
  #open: GraphRunner | undefined;
  readonly #seed: number | undefined;
  readonly #waiting: Map<string, StoredTensor>;
  readonly #blocks: Block[] = [];
  readonly #shapes = new Map<string, Shape>();

  constructor(runner: GraphRunner, { seed, weights = {} }: ExecutorOptions) {
    this.engine = runner.engine;
    this.#open = runner;
    this.#seed = seed;
    this.#waiting = new Map(Object.entries(weights));
  }

  async compile<Input extends string, Output extends string>(
    definition: ProgramDefinition<Input, Output>,
  ): Promise<Program<Input, Output>> {
    const { graph, declarations } = trace(definition as ProgramDefinition);
    for (const group of this.#newGroups(declarations)) await this.#addBlock(group);
    const program = await this.#requireOpen().load(packState(graph, this.#blocks));
    const drawsNoise = graph.nodes.some(({ op }) => op === "noise");
    return {
      run: async (inputs, seed) => {
        this.#requireOpen();
        requireInputs(definition.inputs, inputs);
        if (drawsNoise) requireNoiseSeed(seed);
        return program.run(inputs, seed);
      },
    };
  }

  async read(...prefixes: readonly string[]): Promise<Weights> {
    const weights: Record<string, StoredTensor> = {};
    for (const block of this.#blocks) {
      const wanted = block.members.filter(({ name }) => isWanted(name, prefixes));
      if (wanted.length === 0) continue;
      const values = await this.#requireOpen().readState(block.name);
      for (const { name, shape, start } of wanted)
        weights[name] = { shape, values: values.slice(start, start + sizeOf(shape)) };
    }
    return weights;
  }

  async write(weights: Weights): Promise<void> {
    for (const [path, tensor] of Object.entries(weights)) {
      const shape = this.#shapes.get(path);
      if (shape) requireShape(path, shape, tensor);
      else this.#waiting.set(path, tensor);
    }
    for (const block of this.#blocks) {
      const replaced = block.members.filter(({ name }) => Object.hasOwn(weights, name));
      if (replaced.length === 0) continue;
      const values = (await this.#requireOpen().readState(block.name)).slice();
      for (const { name, start } of replaced) values.set(weights[name].values, start);
      await this.#requireOpen().writeState(block.name, values);
    }
  }

  async release(): Promise<void> {
    const runner = this.#open;
    this.#open = undefined;
    await runner?.release();
  }

  /** A released runner would read and write freed memory. */
  #requireOpen(): GraphRunner {
    if (this.#open) return this.#open;
    throw new Error("The executor has been released.");
  }

  /** New parameters share a block with those under the same top-level name, in the order that optimisers use. */
  #newGroups(declarations: ReadonlyMap<string, Declaration>): [string, Declaration][][] {
    const groups = new Map<string, [string, Declaration][]>();
    for (const path of [...declarations.keys()].sort()) {
      const declaration = declarations.get(path) as Declaration;
      const known = this.#shapes.get(path);
      if (known) {
        if (String(known) === String(declaration.shape)) continue;
        throw new RangeError(`Two programs use ${path} with different shapes: [${known}] and [${declaration.shape}].`);
      }
      const group = declaration.isParameter ? path.split("/")[0] : `/${path}`;
      groups.set(group, [...(groups.get(group) ?? []), [path, declaration]]);
    }
    return [...groups.values()];
  }

  async #addBlock(group: readonly [string, Declaration][]): Promise<void> {
    const shapes = group.map(([path, { shape }]) => [path, shape] as const);
    const block = blockOf(`block${this.#blocks.length}`, shapes);
    const values = new Float32Array(block.size);
    group.forEach(([path, declaration], index) => {
      values.set(firstValues(path, declaration, this.#waiting.get(path), this.#seed), block.members[index].start);
    });
    await this.#requireOpen().writeState(block.name, values);
    this.#blocks.push(block);
    for (const [path, shape] of shapes) {
      this.#shapes.set(path, shape);
      this.#waiting.delete(path);
    }
  }
}

export function isWanted(path: string, prefixes: readonly string[]): boolean {
  return prefixes.length === 0 || prefixes.some((prefix) => isUnder(path, prefix));
}
