import { access, type Code, encodeModule, get, plus, repeat, set, simd } from "./encode.js";

/** The operations of a loop, by their WebAssembly SIMD opcodes. Each rounds exactly as ONNX Runtime's does. */
export const SIMD_OPCODES = { neg: 0xe1, sqrt: 0xe3, add: 0xe4, sub: 0xe5, mul: 0xe6, div: 0xe7 } as const;

/** An operation names earlier terms by position. Each read takes the next of the loop's addresses. The last is the result. */
export type Term =
  | { readonly read: "array" | "number" }
  | { readonly op: keyof typeof SIMD_OPCODES; readonly operands: readonly number[] };

/** Writes `bytes` of results from `target` on. All are byte addresses in the memory that the loop was made for. */
export type Loop = (target: number, bytes: number, ...sources: number[]) => void;

const [LOAD_FOUR, LOAD_ONE, STORE_FOUR, STORE_LANE] = [0x00, 0x09, 0x0b, 0x5a];
const FIRST_LANE = 0;

/** A WebAssembly function that computes the terms four values at a time. */
export async function compileLoop(terms: readonly Term[], memory: WebAssembly.Memory): Promise<Loop> {
  const parameters = 2 + terms.filter((term) => "read" in term).length;
  const code = [...loop(terms, parameters, 4), ...loop(terms, parameters, 1)];
  const bytes = encodeModule({ parameters, vectors: terms.length, code });
  const { instance } = await WebAssembly.instantiate(bytes, { host: { memory } });
  return instance.exports.run as Loop;
}

/** Goes on from where the last loop stopped. */
function loop(terms: readonly Term[], parameters: number, lanes: 1 | 4): Code {
  const [target, bytes, done] = [0, 1, parameters];
  const localOf = (term: number): number => parameters + 1 + term;
  const current = (start: number): Code => plus(get(start), get(done));
  let source = bytes;
  const compute = (term: Term): Code => {
    if ("op" in term) return simd(SIMD_OPCODES[term.op], ...term.operands.map(localOf).map(get));
    source++;
    return term.read === "number"
      ? access(LOAD_ONE, get(source))
      : access(lanes === 4 ? LOAD_FOUR : LOAD_ONE, current(source));
  };
  const result = [current(target), get(localOf(terms.length - 1))];
  return repeat({ done, end: bytes, step: 4 * lanes }, [
    ...terms.map((term, index) => set(localOf(index), compute(term))),
    lanes === 4 ? access(STORE_FOUR, ...result) : [...access(STORE_LANE, ...result), FIRST_LANE],
  ]);
}
