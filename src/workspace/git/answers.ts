import { LRUCache } from "lru-cache";
import type { GitOptions, GitResult } from "./run.ts";

const READS = new Set(["ls-tree", "diff-tree", "rev-parse", "cat-file"]);
const FLAG_OR_HASH = /^(-.*|[0-9a-f]{40,64}(\^\{tree\}|\^\^\{commit\})?)$/;
const BLOB_NAMES = /^([0-9a-f]{40,64}:[^\0]*\0)*$/;
const KEPT_BYTES = 24 * 2 ** 20;

/** What git says of a hash never changes, and starting git is most of what the engine spends on a task. */
export class Answers {
  readonly #known = new LRUCache<string, GitResult, () => Promise<GitResult>>({
    max: 500,
    maxSize: KEPT_BYTES,
    sizeCalculation: ({ stdout }, key) => stdout.length + key.length,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context: ask }) => ask(),
  });

  to(args: string[], { input = "", config }: GitOptions, ask: () => Promise<GitResult>): Promise<GitResult> {
    const [command = "", ...rest] = args;
    const isFixed =
      READS.has(command) && rest.every((word) => FLAG_OR_HASH.test(word)) && BLOB_NAMES.test(String(input));
    const namesHash = input.length > 0 || rest.some((word) => !word.startsWith("-"));
    return isFixed && namesHash
      ? this.#known.forceFetch(JSON.stringify([args, input, config]), { context: ask })
      : ask();
  }
}
