import { createHash } from "node:crypto";

/** The start of a SHA-256, in hex. Journals and file names hold these, so it must never change. */
export function hashOf(content: string | Uint8Array, length = 16): string {
  return createHash("sha256").update(content).digest("hex").slice(0, length);
}
