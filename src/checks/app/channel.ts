import { createHmac } from "node:crypto";
import type { Interface } from "node:readline";
import type { ChannelOptions } from "birpc";

const SIGNATURE_LENGTH = 64;

/**
 * JSON lines, each signed. The app runs as the same user as the host and may be able to reach its pipes,
 * but it never sees the key, so whatever it writes there is dropped.
 */
export function signedChannel(lines: Interface, output: NodeJS.WritableStream, key: string): ChannelOptions {
  const sign = (json: string) => createHmac("sha256", key).update(json).digest("hex");
  return {
    // The leading newline ends any stray, unfinished line.
    post: (json: string) => output.write(`\n${sign(json)}${json}\n`),
    on: (receive) => {
      lines.on("line", (line) => {
        const json = line.slice(SIGNATURE_LENGTH);
        if (line.slice(0, SIGNATURE_LENGTH) === sign(json)) receive(json);
      });
    },
    serialize: (message) =>
      // Newer versions of readline also end a line at the Unicode separators, which JSON leaves bare.
      JSON.stringify(message, (_key, value) => (value instanceof Error ? value.message : value))
        .replaceAll("\u2028", "\\u2028")
        .replaceAll("\u2029", "\\u2029"),
    deserialize: JSON.parse,
  };
}
