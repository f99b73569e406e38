// Linear's SDK, with what it leaves out: paging, batches, and telling a passing failure from a refusal.
import { LinearClient, LinearError } from "@linear/sdk";
import { messageOf, UsageError } from "../../../core/errors.ts";
import { inBatches } from "../../../core/lists.ts";
import { clip } from "../../../core/text.ts";
import { abortAfter } from "../../../workspace/signals.ts";
import { REQUEST_MS } from "../patience.ts";
import { Unavailable } from "../types.ts";
import { creation, type Entity, MUTATIONS, type Nodes, type Page, QUERIES } from "./operations.ts";
import type { LinearSettings } from "./settings.ts";

/** The most that Linear takes in one batch. */
const BATCH = 50;
/** The budgets refill steadily, and their reset is the time at which they are full, so it is not waited for whole. */
const LONGEST_LIMIT_MS = 5 * 60_000;

class Refusal extends UsageError {
  /** Something with that id exists: an earlier call got through, though its answer did not. */
  get isRepeat(): boolean {
    return /conflict on insert|already exists/i.test(this.message);
  }
}

export class Linear {
  readonly #settings: LinearSettings;
  readonly #signal: AbortSignal | undefined;

  constructor(settings: LinearSettings, signal?: AbortSignal) {
    this.#settings = settings;
    this.#signal = signal;
  }

  /** Reads every page. A page is paid for by the size that is asked for, so `firstSize` makes a quiet poll cheap. */
  async all<Name extends keyof Nodes>(
    name: Name,
    variables: object = {},
    firstSize?: number,
  ): Promise<Array<Nodes[Name]>> {
    const nodes: Array<Nodes[Name]> = [];
    for (let after: string | null = null; ; ) {
      type Holder = { page: Page<Nodes[Name]> };
      const data: Holder & { issue?: Holder } = await this.#send(QUERIES[name], {
        ...variables,
        after,
        first: after ? undefined : firstSize,
      });
      const { page } = data.issue ?? data;
      nodes.push(...page.nodes);
      if (!page.pageInfo.hasNextPage) return nodes;
      after = page.pageInfo.endCursor;
    }
  }

  /** Each input has an id, so one that exists already is passed over. `done` hears of each batch. */
  async create<Input extends { id: string }>(
    entity: Entity | "Issue",
    inputs: Input[],
    done?: (batch: Input[]) => void,
  ): Promise<void> {
    const send = (batch: Input[]): Promise<unknown> =>
      entity === "Issue"
        ? this.#change(MUTATIONS.createIssues, { issues: batch })
        : this.#change(
            creation(entity, batch.length),
            Object.fromEntries(batch.map((input, index) => [`i${index}`, input])),
          );
    const make = async (batch: Input[]): Promise<void> => {
      try {
        await send(batch);
      } catch (error) {
        if (!(error instanceof Refusal && error.isRepeat)) throw error;
        if (batch.length > 1) for (const input of batch) await make([input]);
      }
    };
    for (const batch of inBatches(inputs, BATCH)) {
      await make(batch);
      done?.(batch);
    }
  }

  edit(id: string, input: { title: string; description: string; stateId?: string }): Promise<void> {
    return this.#change(MUTATIONS.editIssue, { id, input });
  }

  async move(ids: string[], state: string, done: (batch: string[]) => void): Promise<void> {
    for (const batch of inBatches(ids, BATCH)) {
      await this.#change(MUTATIONS.moveIssues, { ids: batch, state });
      done(batch);
    }
  }

  async #change(mutation: string, variables: object): Promise<void> {
    const results = await this.#send<Record<string, { success: boolean }>>(mutation, variables);
    if (!Object.values(results).every(({ success }) => success))
      throw new Refusal("Linear did not make a change, and gave no reason.");
  }

  async #send<Data>(query: string, variables: object): Promise<Data> {
    const { apiKey, apiUrl } = this.#settings;
    // The SDK takes a signal only for a whole client.
    const { client } = new LinearClient({
      apiKey,
      apiUrl,
      signal: abortAfter(REQUEST_MS, this.#signal),
      redirect: "error",
    });
    try {
      return (await client.rawRequest<Data, Record<string, unknown>>(query, { ...variables })).data as Data;
    } catch (error) {
      throw classify(error);
    }
  }
}

/** The SDK's own classes will not do: it takes a rate limit, which comes with status 400, for something else. */
function classify(error: unknown): Error {
  if (!(error instanceof LinearError)) return new Unavailable(`Linear cannot be reached (${messageOf(error)}).`);
  const { status = 0, errors = [], headers } = error.raw?.response ?? {};
  const kinds = errors.map(({ extensions }) => JSON.stringify(extensions ?? {})).join();
  if (status === 429 || /"ratelimited"/i.test(kinds))
    return new Unavailable("Linear's rate limit has been reached.", retryTime(headers));
  if (
    status >= 500 ||
    status === 408 ||
    /"(internal|network)[ _](server_)?error"|"lock timeout"/i.test(kinds) ||
    (status < 400 && errors.length === 0)
  )
    return new Unavailable(`Linear is not working (status ${status}).`);
  const isKey = status === 401 || /authentication[ _]error/i.test(kinds);
  return new Refusal(
    `Linear refused: ${clip(error.message, 400).replace(/\.?$/, ".")}`,
    isKey ? "Check LINEAR_API_KEY." : undefined,
  );
}

function retryTime(headers: Headers | undefined): number {
  const number = (name: string): number => Number(headers?.get(name) ?? Number.NaN);
  const now = Date.now();
  if (number("retry-after") >= 0) return now + number("retry-after") * 1000;
  const spent = ["endpoint-requests", "requests"].find((budget) => number(`x-ratelimit-${budget}-remaining`) === 0);
  // Unlike GitHub's, these are in milliseconds.
  return Math.min(number(`x-ratelimit-${spent ?? "complexity"}-reset`) || now + 60_000, now + LONGEST_LIMIT_MS);
}
