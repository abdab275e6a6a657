/** The operations of a loop, by their WebAssembly SIMD opcodes. Each rounds exactly as ONNX Runtime's does. */
export const SIMD_OPCODES = { neg: 0xe1, sqrt: 0xe3, add: 0xe4, sub: 0xe5, mul: 0xe6, div: 0xe7 } as const;

/** An operation names earlier terms by position. Each read takes the next of the loop's addresses. The last is the result. */
export type Term =
  | { readonly read: "array" | "number" }
  | { readonly op: keyof typeof SIMD_OPCODES; readonly operands: readonly number[] };

/** Writes `bytes` of results from `target` on. All are byte addresses in the memory that the loop was made for. */
export type Loop = (target: number, bytes: number, ...sources: number[]) => void;

const HEADER = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const SECTION = { types: 1, imports: 2, functions: 3, exports: 7, code: 10 };
const KIND = { function: 0, memory: 2 };
const [FUNCTION_TYPE, I32, V128, NO_RESULT] = [0x60, 0x7f, 0x7b, 0x40];
const [LOOP, IF, END, BRANCH, GET, SET] = [0x03, 0x04, 0x0b, 0x0c, 0x20, 0x21];
const [I32_CONSTANT, I32_AT_MOST, I32_ADD, SIMD] = [0x41, 0x4d, 0x6a, 0xfd];
// Each is followed by its alignment, 2² bytes, and its offset, 0.
const LOAD_FOUR = [SIMD, 0x00, 2, 0];
const LOAD_ONE = [SIMD, 0x09, 2, 0];
const STORE_FOUR = [SIMD, 0x0b, 2, 0];
const STORE_FIRST_LANE = [SIMD, 0x5a, 2, 0, 0];

/** A WebAssembly function that computes the terms four values at a time. */
export async function compileLoop(terms: readonly Term[], memory: WebAssembly.Memory): Promise<Loop> {
  const parameters = 2 + terms.filter((term) => "read" in term).length;
  const locals = vector([
    [1, I32],
    [...unsigned(terms.length), V128],
  ]);
  const body = [...locals, ...loop(terms, parameters, 4), ...loop(terms, parameters, 1), END];
  const bytes = Uint8Array.from([
    ...HEADER,
    ...section(SECTION.types, [FUNCTION_TYPE, ...sized(new Array<number>(parameters).fill(I32)), 0]),
    ...section(SECTION.imports, [...text("host"), ...text("memory"), KIND.memory, 0, 0]),
    ...section(SECTION.functions, [0]),
    ...section(SECTION.exports, [...text("run"), KIND.function, 0]),
    ...section(SECTION.code, sized(body)),
  ]);
  const { instance } = await WebAssembly.instantiate(bytes, { host: { memory } });
  return instance.exports.run as Loop;
}

/** Goes on from where the last loop stopped, for as long as a whole step is left. */
function loop(terms: readonly Term[], parameters: number, lanes: 1 | 4): number[] {
  const [target, bytes, done] = [0, 1, parameters];
  const get = (local: number): number[] => [GET, ...unsigned(local)];
  const localOf = (term: number): number => parameters + 1 + term;
  const afterStep = [...get(done), I32_CONSTANT, 4 * lanes, I32_ADD];
  const current = (start: number): number[] => [...get(start), ...get(done), I32_ADD];
  let source = bytes;
  const compute = (term: Term): number[] => {
    if ("op" in term) return [...term.operands.map(localOf).flatMap(get), SIMD, ...unsigned(SIMD_OPCODES[term.op])];
    source++;
    return term.read === "number"
      ? [...get(source), ...LOAD_ONE]
      : [...current(source), ...(lanes === 4 ? LOAD_FOUR : LOAD_ONE)];
  };
  return [
    [LOOP, NO_RESULT, ...afterStep, ...get(bytes), I32_AT_MOST, IF, NO_RESULT],
    ...terms.map((term, index) => [...compute(term), SET, ...unsigned(localOf(index))]),
    [...current(target), ...get(localOf(terms.length - 1)), ...(lanes === 4 ? STORE_FOUR : STORE_FIRST_LANE)],
    [...afterStep, SET, ...unsigned(done), BRANCH, 1, END, END],
  ].flat();
}

/** A section with one entry. */
function section(id: number, entry: readonly number[]): number[] {
  return [id, ...sized(vector([entry]))];
}

function vector(entries: readonly (readonly number[])[]): number[] {
  return [...unsigned(entries.length), ...entries.flat()];
}

function sized(bytes: readonly number[]): number[] {
  return [...unsigned(bytes.length), ...bytes];
}

function text(name: string): number[] {
  return sized([...new TextEncoder().encode(name)]);
}

/** LEB128. */
function unsigned(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...unsigned(value >>> 7)];
}
