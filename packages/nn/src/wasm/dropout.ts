import { access, type Code, encodeModule, get, PAGE_BYTES, plus, repeat, set, simd, small } from "./encode.js";

const [STORE, CONSTANT, SPLAT_HALVES, SPLAT, HALVES_AT_LEAST, AND, XOR] = [0x0b, 0x0c, 0x10, 0x11, 0x36, 0x4e, 0x51];
const [WIDEN_LOW, WIDEN_HIGH, SHIFT_RIGHT, ADD, MULTIPLY] = [0xa7, 0xa8, 0xad, 0xae, 0xb5];
const FLOAT_BYTES = Float32Array.BYTES_PER_ELEMENT;
/** Four words of a hash give eight values. */
const STEP_BYTES = 8 * FLOAT_BYTES;
/** Large arrays start just past a page boundary, and on AMD's Zen 3 a copy to there from a boundary is ten times slower. */
const FIRST_BYTE = 2048;

/** A hash of a key and a counter: their sum, with the counter times `stride`, goes through each round in turn. */
export interface Hash {
  readonly stride: number;
  readonly rounds: readonly { readonly shift: number; readonly factor: number }[];
}

/** Each half of the word for counter i decides one value, 2i and then 2i + 1: `kept` from `threshold` up, else 0. */
export type MaskWriter = (target: Float32Array, key: number, threshold: number, kept: number) => void;

/** Masks are as large as a network's activations. In JavaScript they take half as long to draw as it does to train. */
export function maskWriter(hash: Hash): MaskWriter {
  const memory = new WebAssembly.Memory({ initial: 1 });
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(maskModule(hash)), { host: { memory } });
  const run = exports.run as (...parameters: number[]) => void;
  const page = new Float32Array(memory.buffer, FIRST_BYTE, PAGE_BYTES / 2 / FLOAT_BYTES);
  const bits = new Int32Array(memory.buffer, FIRST_BYTE);
  return (target, key, threshold, kept) => {
    page[0] = kept;
    const keptBits = bits[0];
    for (let start = 0; start < target.length; start += page.length) {
      const count = Math.min(page.length, target.length - start);
      const bytes = Math.ceil((count * FLOAT_BYTES) / STEP_BYTES) * STEP_BYTES;
      run(FIRST_BYTE, bytes, key + Math.imul(start / 2, hash.stride), threshold, keptBits);
      target.set(page.subarray(0, count), start);
    }
  };
}

function maskModule({ stride, rounds }: Hash): Uint8Array<ArrayBuffer> {
  const [target, bytes, first, threshold, keptBits, done, sums, word] = [0, 1, 2, 3, 4, 5, 6, 7];
  const lanes = (...values: number[]): Code => [...simd(CONSTANT), ...new Uint8Array(Int32Array.from(values).buffer)];
  const everywhere = (value: number): Code => lanes(value, value, value, value);
  const folded = (shift: number): Code => simd(XOR, get(word), simd(SHIFT_RIGHT, get(word), small(shift)));
  const stored = (offset: number, widen: number): Code =>
    access(
      STORE,
      plus(plus(get(target), get(done)), small(offset)),
      simd(AND, simd(widen, get(word)), simd(SPLAT, get(keptBits))),
    );
  const code = [
    ...set(sums, simd(ADD, simd(SPLAT, get(first)), lanes(0, stride, 2 * stride, 3 * stride))),
    ...repeat({ done, end: bytes, step: STEP_BYTES }, [
      set(word, get(sums)),
      ...rounds.map(({ shift, factor }) => set(word, simd(MULTIPLY, folded(shift), everywhere(factor)))),
      set(word, simd(HALVES_AT_LEAST, get(word), simd(SPLAT_HALVES, get(threshold)))),
      stored(0, WIDEN_LOW),
      stored(STEP_BYTES / 2, WIDEN_HIGH),
      set(sums, simd(ADD, get(sums), everywhere(4 * stride))),
    ]),
  ];
  return encodeModule({ parameters: done, vectors: 2, code });
}
