import { PRIVATE_MEMORY_BINARY, SHARED_MEMORY_BINARY } from "./binaries.js";
import { startTeam } from "./team.js";

/**
 * What the kernels in assembly/ declare, by name: a setting, an array to copy into their memory, or so many bytes of
 * zeros. The kernels get the address of an array.
 */
export type Needs = Readonly<Record<string, number | boolean | Region>>;
type Region = Int32Array | Float64Array | { readonly bytes: number };

type SerialKernel = "addHistograms" | "findSplit" | "joinParts" | "planDraws" | "sampleItems" | "subtractHistogram";
type TaskKernel = "addTree" | "assignBins" | "differentiate" | "fillHistogram" | "partition";
export type Kernels = Readonly<Record<SerialKernel | TaskKernel, (...args: number[]) => number>>;

/** The memory, kernels and threads of one fit. */
export interface Workspace {
  readonly kernels: Pick<Kernels, SerialKernel>;
  /** Runs a kernel once for each task, on whichever thread is free, and returns when all have ended. */
  run(kernel: TaskKernel, tasks: number, ...args: number[]): void;
  doubles(name: string): Float64Array;
  integers(name: string): Int32Array;
  close(): Promise<void>;
}

const PAGE_BYTES = 2 ** 16;
const MAX_PAGES = 2 ** 16;
const CACHE_LINE_BYTES = 64;

const idleMemories: WeakRef<WebAssembly.Memory>[] = [];
const modules = new Map<string, Promise<WebAssembly.Module>>();

export async function openWorkspace(model: string, needs: Needs, threads: number): Promise<Workspace> {
  const { values, pages } = layOut(needs);
  if (pages >= MAX_PAGES) {
    throw new RangeError(
      `${model} would need ${(pages / 2 ** 14).toFixed(1)} GiB of working memory, and WebAssembly has 4. ` +
        "Fit on fewer items or features.",
    );
  }
  const shared = threads > 1;
  const memory = shared ? sharedMemory(pages) : new WebAssembly.Memory({ initial: pages });
  const module = await compiled(shared ? SHARED_MEMORY_BINARY : PRIVATE_MEMORY_BINARY);
  const imports: Record<string, WebAssembly.ModuleImports> = { env: { memory } };
  for (const { module: file, name, kind } of WebAssembly.Module.imports(module)) {
    // A fit leaves out the needs of the kernels that it never runs.
    if (kind === "global") imports[file] = { ...imports[file], [name]: values[name] ?? 0 };
  }
  const kernels = (await WebAssembly.instantiate(module, imports)).exports as Kernels;

  const bytesOf = (name: string): number => sizeOf(needs[name] as Region);
  for (const [name, need] of Object.entries(needs)) {
    if (!ArrayBuffer.isView(need)) continue;
    new Uint8Array(memory.buffer).set(new Uint8Array(need.buffer, need.byteOffset, need.byteLength), values[name]);
  }
  const team = startTeam({ module, imports, kernels }, threads);
  return {
    kernels,
    run: team.run,
    doubles: (name) => new Float64Array(memory.buffer, values[name], bytesOf(name) / 8),
    integers: (name) => new Int32Array(memory.buffer, values[name], bytesOf(name) / 4),
    async close(): Promise<void> {
      await team.close();
      if (shared) idleMemories.push(new WeakRef(memory));
    },
  };
}

/** Shared memory does not hasten garbage collection, so a new one for each fit of a search would pile up. */
function sharedMemory(pages: number): WebAssembly.Memory {
  let memory: WebAssembly.Memory | undefined;
  while (!memory && idleMemories.length > 0) memory = idleMemories.pop()?.deref();
  if (!memory) return new WebAssembly.Memory({ initial: pages, maximum: MAX_PAGES, shared: true });
  new Int32Array(memory.buffer).fill(0, 0, (pages * PAGE_BYTES) / 4);
  memory.grow(Math.max(0, pages - memory.buffer.byteLength / PAGE_BYTES));
  return memory;
}

function compiled(base64: string): Promise<WebAssembly.Module> {
  const module =
    modules.get(base64) ?? WebAssembly.compile(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
  modules.set(base64, module);
  return module;
}

function layOut(needs: Needs): { values: Record<string, number>; pages: number } {
  const values: Record<string, number> = {};
  // The first page holds the kernels' own tables.
  let end = PAGE_BYTES;
  for (const [name, need] of Object.entries(needs)) {
    values[name] = typeof need === "object" ? end : Number(need);
    // The spare line lets a vector load reach past an array's end.
    if (typeof need === "object") end += (Math.ceil(sizeOf(need) / CACHE_LINE_BYTES) + 1) * CACHE_LINE_BYTES;
  }
  return { values, pages: Math.ceil(end / PAGE_BYTES) };
}

function sizeOf(region: Region): number {
  return "bytes" in region ? region.bytes : region.byteLength;
}
