import { createHash } from "node:crypto";
import type { Packed } from "./packed.js";

/** SHA-256, in hexadecimal, of the parts one after another. */
export function sha256(...parts: readonly (string | Uint8Array)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest("hex");
}

/** Names packed data by its content. Journals and checkpoints are filed under it, so a change would orphan them. */
export function hashPacked({ json, arrays }: Packed): string {
  return sha256(JSON.stringify(json), arrays);
}
