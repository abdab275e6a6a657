import type { InferenceSession, Tensor as OnnxTensor } from "onnxruntime-web";
import type { Graph } from "../graph/graph.js";
import { rewrite } from "../graph/rewrite.js";
import { sizeOf } from "../graph/shape.js";
import { fillNoise } from "../noise.js";
import { type FedNode, feedName, isFed, lower, updateName } from "../onnx/lower.js";
import type { OnnxRuntime } from "../onnx/runtime.js";
import type { Arrays, Program } from "../program.js";
import type { GraphRunner } from "./graph-executor.js";

const LOG_FATAL_ONLY = 4;
/** From this many values on, copying an array costs more than a call that avoids it. */
const LARGE = 4096;

/** A parameter that is fed as a view of its block, which the graph would have to copy it out of. */
interface Part {
  readonly block: string;
  readonly start: number;
  readonly end: number;
}

const { port1: closedPort } = new MessageChannel();
closedPort.close();

/**
 * Frees an array now, by sending it nowhere, so that the next run reuses its memory while that is still in the cache.
 * Left to the garbage collector, a step's arrays cost more in page faults than Adam does in arithmetic.
 */
function discard(values: Float32Array): void {
  if (values.length >= LARGE) closedPort.postMessage(null, [values.buffer]);
}

/** Runs graphs on ONNX Runtime. State lives in host arrays, which each run reads and replaces. */
export class OnnxRunner implements GraphRunner {
  readonly engine: string;
  readonly #api: OnnxRuntime["api"];
  readonly #options: InferenceSession.SessionOptions;
  readonly #sessions: InferenceSession[] = [];
  readonly #state = new Map<string, Float32Array>();

  constructor({ name, api }: OnnxRuntime, options: InferenceSession.SessionOptions) {
    this.engine = name;
    this.#api = api;
    this.#options = { logSeverityLevel: LOG_FATAL_ONLY, ...options };
  }

  async load(packed: Graph): Promise<Program> {
    const parts = new Map<string, Part>();
    const graph = rewrite(packed, (node, builder) => {
      const [whole] = node.operands;
      if (node.op !== "slice" || whole.op !== "state" || sizeOf(node.shape) < LARGE) return undefined;
      const part = { block: whole.name, start: node.start, end: node.start + sizeOf(node.shape) };
      const name = Object.values(part).join(":");
      parts.set(name, part);
      return builder.add({ op: "state", name }, node.shape);
    });
    // A program may well name an output after an input, which ONNX forbids.
    const outputs = new Map([...graph.outputs].map(([name, node]) => [`#output:${name}`, node]));
    const session = await this.#api.InferenceSession.create(lower({ ...graph, outputs }).encode(), this.#options);
    this.#sessions.push(session);
    const sources = graph.nodes
      .filter(isFed)
      .map((node) => ({ name: feedName(node), feed: this.#feeder(node, parts) }));
    return {
      run: async (inputs, seed = 0): Promise<Arrays> => {
        const feeds: Record<string, OnnxTensor> = {};
        for (const { name, feed } of sources) feeds[name] = feed(inputs, seed);
        const results = await session.run(feeds);
        for (const name of graph.updates.keys()) {
          discard(this.#state.get(name) as Float32Array);
          this.#state.set(name, results[updateName(name)].data as Float32Array);
        }
        const arrays: Record<string, Float32Array> = {};
        for (const name of graph.outputs.keys()) arrays[name] = results[`#output:${name}`].data as Float32Array;
        return arrays;
      },
    };
  }

  async readState(name: string): Promise<Float32Array> {
    return this.#state.get(name) as Float32Array;
  }

  async writeState(name: string, values: Float32Array): Promise<void> {
    this.#state.set(name, values);
  }

  async release(): Promise<void> {
    this.#state.clear();
    for (const session of this.#sessions.splice(0)) await session.release();
  }

  #feeder(node: FedNode, parts: ReadonlyMap<string, Part>): (inputs: Arrays, seed: number) => OnnxTensor {
    const { Tensor } = this.#api;
    if (node.op === "input") return (inputs) => new Tensor("float32", inputs[node.name], node.shape);
    if (node.op === "state") {
      const { block = node.name, start, end } = parts.get(node.name) ?? {};
      return () => new Tensor("float32", this.#state.get(block)?.subarray(start, end) as Float32Array, node.shape);
    }
    const values = new Float32Array(sizeOf(node.shape));
    const tensor = new Tensor("float32", values, node.shape);
    return (_, seed) => {
      fillNoise(values, node.noise, seed, node.stream);
      return tensor;
    };
  }
}
