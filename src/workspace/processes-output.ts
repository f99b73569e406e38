import type { Readable } from "node:stream";

const KEPT_BYTES = 512 * 1024;

/** Reads a stream in bounded memory. The function returned gives its start and its end. */
export function collectOutput(stream: Readable): () => string {
  const head: Buffer[] = [];
  let tail: Buffer[] = [];
  let tailBytes = 0;
  let total = 0;
  stream.on("data", (chunk: Buffer) => {
    const room = Math.max(0, KEPT_BYTES - total);
    total += chunk.length;
    if (room > 0) head.push(chunk.subarray(0, room));
    if (chunk.length <= room) return;
    tail.push(chunk.subarray(room));
    tailBytes += chunk.length - room;
    if (tailBytes < 2 * KEPT_BYTES) return;
    tail = [Buffer.concat(tail).subarray(-KEPT_BYTES)];
    tailBytes = KEPT_BYTES;
  });
  return () => {
    const omitted = total - 2 * KEPT_BYTES;
    const gap = Buffer.from(omitted > 0 ? `\n[… ${omitted} bytes left out …]\n` : "");
    return Buffer.concat([...head, gap, Buffer.concat(tail).subarray(-KEPT_BYTES)]).toString();
  };
}
