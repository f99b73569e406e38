import { createHash } from "node:crypto";
import { type ApiUsage, blocksOf, type RequestBody, tokensIn } from "./messages.ts";

export type InputUsage = Omit<ApiUsage, "output_tokens">;

interface Prefix {
  hash: string;
  tokens: number;
  marked: boolean;
}

/** The runtime's note to the API about itself. It is not part of the prompt. */
const ATTRIBUTION = "x-anthropic-billing-header:";

/** The prompt up to the end of each block, in the order in which the API reads it. */
export function prefixesOf(body: RequestBody): Prefix[] {
  const blocks = [
    ...(body.tools ?? []),
    ...blocksOf(body.system).filter((block) => !block.text?.startsWith(ATTRIBUTION)),
    ...body.messages.flatMap((message) => blocksOf(message.content)),
  ];
  const running = createHash("sha256").update(body.model);
  let characters = 0;
  return blocks.map(({ cache_control, ...block }) => {
    const text = JSON.stringify(block);
    characters += text.length;
    return {
      hash: running.update(text).copy().digest("base64"),
      tokens: tokensIn(characters),
      marked: !!cache_control,
    };
  });
}

/** Counts input as the API does: the longest prefix that was written earlier is read, and each mark writes one. */
export class PrefixCache {
  readonly #written = new Set<string>();

  count(body: RequestBody): InputUsage {
    const prefixes = prefixesOf(body);
    const cacheable = prefixes.slice(0, prefixes.findLastIndex((prefix) => prefix.marked) + 1);
    const read = cacheable.findLast((prefix) => this.#written.has(prefix.hash))?.tokens ?? 0;
    const cached = cacheable.at(-1)?.tokens ?? 0;
    for (const prefix of cacheable) if (prefix.marked) this.#written.add(prefix.hash);
    return {
      input_tokens: (prefixes.at(-1)?.tokens ?? 0) - cached,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: cached - read,
    };
  }
}

/** Input in units of one uncached token: a cache read costs 0.1, and a write 1.25. */
export function billedInput(usage: InputUsage): number {
  return usage.input_tokens + 0.1 * usage.cache_read_input_tokens + 1.25 * usage.cache_creation_input_tokens;
}
