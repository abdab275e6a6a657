import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** The Python that holds the peers. Without one a test fails, since a skip would pass for agreement. */
export function peerPython(packages: string): string {
  const python = process.env.RANKFOLIO_PYTHON;
  if (python) return python;
  throw new Error(`Set RANKFOLIO_PYTHON to a Python that has ${packages}.`);
}

/** Runs a script on one thread, with JSON on its standard input and output. */
export function askPython<Answer>(script: URL, packages: string, question: unknown): Answer {
  const output = execFileSync(peerPython(packages), [fileURLToPath(script)], {
    input: JSON.stringify(question),
    env: { ...process.env, OMP_NUM_THREADS: "1" },
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  return JSON.parse(output);
}
