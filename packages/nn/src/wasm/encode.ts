const HEADER = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const SECTION = { types: 1, imports: 2, functions: 3, exports: 7, code: 10 };
const KIND = { function: 0, memory: 2 };
const [FUNCTION_TYPE, I32, V128, NO_RESULT] = [0x60, 0x7f, 0x7b, 0x40];
const [LOOP, IF, END, BRANCH, GET, SET] = [0x03, 0x04, 0x0b, 0x0c, 0x20, 0x21];
const [I32_CONSTANT, I32_AT_MOST, I32_ADD, SIMD] = [0x41, 0x4d, 0x6a, 0xfd];

export const PAGE_BYTES: number = 2 ** 16;

/** WebAssembly instructions, as bytes. */
export type Code = readonly number[];

/** Its locals are its integer parameters, then one more integer that starts at 0, then its vectors. */
export interface Kernel {
  readonly parameters: number;
  readonly vectors: number;
  readonly code: Code;
}

/** A module that imports `host.memory`, and exports the kernel as `run`. */
export function encodeModule({ parameters, vectors, code }: Kernel): Uint8Array<ArrayBuffer> {
  const locals = vector([
    [1, I32],
    [...unsigned(vectors), V128],
  ]);
  return Uint8Array.from([
    ...HEADER,
    ...section(SECTION.types, [FUNCTION_TYPE, ...sized(new Array<number>(parameters).fill(I32)), 0]),
    ...section(SECTION.imports, [...text("host"), ...text("memory"), KIND.memory, 0, 0]),
    ...section(SECTION.functions, [0]),
    ...section(SECTION.exports, [...text("run"), KIND.function, 0]),
    ...section(SECTION.code, sized([...locals, ...code, END])),
  ]);
}

export function get(local: number): Code {
  return [GET, ...unsigned(local)];
}

export function set(local: number, value: Code): Code {
  return [...value, SET, ...unsigned(local)];
}

/** A constant from 0 to 63, which one byte holds. */
export function small(value: number): Code {
  return [I32_CONSTANT, value];
}

export function plus(left: Code, right: Code): Code {
  return [...left, ...right, I32_ADD];
}

export function simd(opcode: number, ...operands: readonly Code[]): Code {
  return [...operands.flat(), SIMD, ...unsigned(opcode)];
}

/** A vector load or store, which is followed by its alignment, 2² bytes, and its offset, 0. */
export function access(opcode: number, ...operands: readonly Code[]): Code {
  return [...simd(opcode, ...operands), 2, 0];
}

/** Runs `body` and adds `step` to the local `done`, for as long as a whole step is left before the local `end`. */
export function repeat(
  { done, end, step }: Readonly<Record<"done" | "end" | "step", number>>,
  body: readonly Code[],
): Code {
  const afterStep = plus(get(done), small(step));
  return [
    [LOOP, NO_RESULT, ...afterStep, ...get(end), I32_AT_MOST, IF, NO_RESULT],
    ...body,
    [...set(done, afterStep), BRANCH, 1, END, END],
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
