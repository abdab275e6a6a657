import protobuf from "protobufjs";
import type { Shape } from "../graph/shape.js";

/** The fields of ONNX's file format that we write. */
const SCHEMA = `syntax = "proto2";
  message Model { optional int64 irVersion = 1; optional string producer = 2; optional Graph graph = 7; repeated Opset opsets = 8; }
  message Opset { optional string domain = 1; optional int64 version = 2; }
  message Graph { repeated Node nodes = 1; optional string name = 2; repeated Tensor constants = 5; repeated Value inputs = 11; repeated Value outputs = 12; }
  message Node { repeated string inputs = 1; repeated string outputs = 2; optional string type = 4; repeated Attribute attributes = 5; }
  message Attribute { optional string name = 1; optional int64 integer = 3; repeated int64 integers = 8; optional int32 type = 20; }
  message Tensor { repeated int64 shape = 1; optional int32 type = 2; optional string name = 8; optional bytes data = 9; }
  message Value { optional string name = 1; optional Type type = 2; }
  message Type { optional TensorType tensor = 1; }
  message TensorType { optional int32 type = 1; optional Shape shape = 2; }
  message Shape { repeated Axis axes = 1; }
  message Axis { optional int64 length = 1; }`;

export const DATA_TYPES = { float: 1, int64: 7, bool: 9 } as const;
const ATTRIBUTE_TYPES = { integer: 2, integers: 7 } as const;
const IR_VERSION = 8;
const OPSET = 17;

export type Attributes = Readonly<Record<string, number | readonly number[]>>;

/** Collects an ONNX graph. Each method that makes a value returns its name. */
export class OnnxModel {
  readonly #nodes: { type: string; inputs: readonly string[]; outputs: string[]; attributes: object[] }[] = [];
  /** The output that a node's value is known as. */
  readonly #renamed = new Map<string, string>();
  readonly #constants: object[] = [];
  readonly #inputs: object[] = [];
  readonly #outputs: object[] = [];

  input(name: string, shape: Shape): string {
    this.#inputs.push(floatValue(name, shape));
    return name;
  }

  output(name: string, shape: Shape, source: string): void {
    // An Identity copies, so it serves only where the value has a name that must stay.
    const isFree = !this.#renamed.has(source) && this.#nodes.some(({ outputs }) => outputs[0] === source);
    this.#renamed.set(isFree ? source : this.node("Identity", [source]), name);
    this.#outputs.push(floatValue(name, shape));
  }

  floats(values: Float32Array, shape: Shape): string {
    return this.#constant(values, shape, DATA_TYPES.float);
  }

  integers(values: readonly number[]): string {
    return this.#constant(BigInt64Array.from(values, BigInt), [values.length], DATA_TYPES.int64);
  }

  node(type: string, inputs: readonly string[], given: Attributes = {}): string {
    const attributes = Object.entries(given).map(([name, value]) => {
      const kind = typeof value === "number" ? "integer" : "integers";
      return { name, [kind]: value, type: ATTRIBUTE_TYPES[kind] };
    });
    const name = `#${this.#nodes.length}`;
    this.#nodes.push({ type, inputs, outputs: [name], attributes });
    return name;
  }

  encode(): Uint8Array {
    const known = (names: readonly string[]): string[] => names.map((name) => this.#renamed.get(name) ?? name);
    const graph = {
      name: "rankfolio",
      nodes: this.#nodes.map((node) => ({ ...node, inputs: known(node.inputs), outputs: known(node.outputs) })),
      constants: this.#constants,
      inputs: this.#inputs,
      outputs: this.#outputs,
    };
    const model = { irVersion: IR_VERSION, producer: "rankfolio", graph, opsets: [{ domain: "", version: OPSET }] };
    return protobuf.parse(SCHEMA).root.lookupType("Model").encode(model).finish();
  }

  #constant(values: Float32Array | BigInt64Array, shape: Shape, type: number): string {
    const name = `#constant${this.#constants.length}`;
    this.#constants.push({
      name,
      shape,
      type,
      data: new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
    });
    return name;
  }
}

function floatValue(name: string, shape: Shape): object {
  return { name, type: { tensor: { type: DATA_TYPES.float, shape: { axes: shape.map((length) => ({ length })) } } } };
}
