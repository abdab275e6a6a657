import { fileURLToPath } from "node:url";
import asc from "assemblyscript/asc";

const FOLDER = fileURLToPath(new URL("../assembly", import.meta.url));
const FLAGS = "index.ts --outFile kernels.wasm -O3 --runtime stub --noAssert --enable simd --importMemory".split(" ");
const SHARED_FLAGS = "--enable threads --sharedMemory --maximumMemory 65536".split(" ");

/** The AssemblyScript kernels as base64, for a private or a shared memory. */
export async function compileKernels(shared: boolean): Promise<string> {
  let binary = "";
  const { error, stderr } = await asc.main([...FLAGS, ...(shared ? SHARED_FLAGS : []), "--baseDir", FOLDER], {
    writeFile(_, contents) {
      binary = Buffer.from(contents as Uint8Array).toString("base64");
    },
  });
  if (error) throw new Error(stderr.toString(), { cause: error });
  return binary;
}
