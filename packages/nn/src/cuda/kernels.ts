import { extentsOf, type GraphNode, type NodeOf, type Reduction } from "../graph/graph.js";
import { sizeOf } from "../graph/shape.js";
import { type Argument, ExpressionWriter, literal } from "./expression.js";

export const BLOCK_THREADS = 256;
const WARP_THREADS = 32;
/** With this many results, a warp for each fills the card. */
const MANY_RESULTS = 1024;

/** What every kernel may call. The noise is that of noise.ts. */
const PRELUDE = `#define HELPER static __device__ __forceinline__
HELPER float larger(float a, float b) { return a > b || a != a ? a : b; }
HELPER float smaller(float a, float b) { return a < b || a != a ? a : b; }
HELPER unsigned hashOf(unsigned key, unsigned counter) {
  unsigned word = key + counter * 0x9e3779b9u;
  word = (word ^ (word >> 16)) * 0x7feb352du;
  word = (word ^ (word >> 15)) * 0x846ca68bu;
  return word ^ (word >> 16);
}
HELPER unsigned drawWord(const unsigned* seed, unsigned stream, unsigned counter) {
  return hashOf(hashOf(hashOf(*seed, 1u), stream), counter);
}
HELPER unsigned drawHalfWord(const unsigned* seed, unsigned stream, unsigned index) {
  return (drawWord(seed, stream, index >> 1) >> (16u * (index & 1u))) & 0xffffu;
}
HELPER float drawUniform(const unsigned* seed, unsigned stream, unsigned counter) {
  return ((float)(drawWord(seed, stream, counter) >> 9) + 0.5f) / 8388608.0f;
}
HELPER float drawNormal(const unsigned* seed, unsigned stream, unsigned index) {
  const float radius = sqrtf(-2.0f * logf(drawUniform(seed, stream, 2u * index)));
  return __fmul_rn(radius, cosf(6.28318531f * drawUniform(seed, stream, 2u * index + 1u)));
}`;

/** A kernel without its name. Its first parameter is where it writes, and its arguments follow. */
export interface Kernel {
  readonly source: string;
  readonly arguments: readonly Argument[];
  readonly blocks: number;
}

type IsStored = (node: GraphNode) => boolean;

/** One thread for each element. */
export function mapKernel(node: GraphNode, isStored: IsStored): Kernel {
  const size = sizeOf(node.shape);
  const writer = new ExpressionWriter(isStored);
  const value = writer.element(node, "i");
  return kernelOf(writer, Math.ceil(size / BLOCK_THREADS), [
    `const unsigned i = blockIdx.x * ${BLOCK_THREADS}u + threadIdx.x;`,
    `if (i >= ${size}u) return;`,
    ...writer.lines,
    `out[i] = ${value};`,
  ]);
}

const COMBINATIONS: Readonly<Record<Reduction, { start: number; combine: (a: string, b: string) => string }>> = {
  sum: { start: 0, combine: (a, b) => `${a} + ${b}` },
  mean: { start: 0, combine: (a, b) => `${a} + ${b}` },
  max: { start: -Infinity, combine: (a, b) => `larger(${a}, ${b})` },
  min: { start: Infinity, combine: (a, b) => `smaller(${a}, ${b})` },
};

/** Several threads, its lanes, share each result. They join in a tree, so the order follows from the shape alone. */
export function reduceKernel(node: NodeOf<"reduce">, isStored: IsStored): Kernel {
  const [outer, count, inner] = extentsOf(node);
  const size = outer * inner;
  const { start, combine } = COMBINATIONS[node.reduction];
  // Neighbouring threads read neighbouring memory: they are lanes of one result if its terms lie side by side.
  const alongRows = inner === 1;
  const mostLanes = alongRows
    ? size < MANY_RESULTS
      ? BLOCK_THREADS
      : WARP_THREADS
    : BLOCK_THREADS / Math.min(WARP_THREADS, powerOfTwoFrom(size));
  const lanes = Math.min(mostLanes, powerOfTwoFrom(count));
  const results = BLOCK_THREADS / lanes;
  const [lane, result] = alongRows ? [`t % ${lanes}u`, `t / ${lanes}u`] : [`t / ${results}u`, `t % ${results}u`];
  const writer = new ExpressionWriter(isStored);
  const term = writer.element(node.operands[0], "j");
  return kernelOf(writer, Math.ceil(size / results), [
    `__shared__ float partial[${BLOCK_THREADS}];`,
    `const unsigned t = threadIdx.x, lane = ${lane}, i = blockIdx.x * ${results}u + ${result};`,
    `float total = ${literal(start)};`,
    `for (unsigned term = lane; i < ${size}u && term < ${count}u; term += ${lanes}u) {`,
    `const unsigned j = (i / ${inner}u * ${count}u + term) * ${inner}u + i % ${inner}u;`,
    ...writer.lines,
    `total = ${combine("total", term)};`,
    "}",
    "partial[t] = total;",
    `for (unsigned gap = ${lanes >> 1}u; gap > 0u; gap /= 2u) {`,
    "__syncthreads();",
    `if (lane < gap) partial[t] = ${combine("partial[t]", `partial[t + gap * ${alongRows ? 1 : results}u]`)};`,
    "}",
    `if (lane == 0u && i < ${size}u) out[i] = partial[t]${node.reduction === "mean" ? ` / ${literal(count)}` : ""};`,
  ]);
}

export function kernelName(index: number): string {
  return `kernel${index}`;
}

/** One file of CUDA C++ with these kernels, each named after its position. */
export function moduleSource(kernels: readonly string[]): string {
  const named = kernels.map((source, index) => `extern "C" __global__ void ${kernelName(index)}${source}`);
  return `${[PRELUDE, ...named].join("\n\n")}\n`;
}

function kernelOf(writer: ExpressionWriter, blocks: number, lines: readonly string[]): Kernel {
  const parameters = writer.arguments.map(
    (argument, index) => `, const ${argument === "seed" ? "unsigned" : "float"}* __restrict__ a${index}`,
  );
  let depth = 1;
  const body = lines.map((line) => {
    if (line.startsWith("}")) depth--;
    return "  ".repeat(line.endsWith("{") ? depth++ : depth) + line;
  });
  const source = `(float* __restrict__ out${parameters.join("")}) {\n${body.join("\n")}\n}`;
  return { source, arguments: writer.arguments, blocks };
}

function powerOfTwoFrom(count: number): number {
  return 2 ** Math.ceil(Math.log2(count));
}
