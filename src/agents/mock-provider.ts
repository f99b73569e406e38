import { UsageError } from "../core/errors.ts";
import type { Account, AgentRequest, AgentResult, Provider } from "./provider.ts";

/** A role's output, or a function that gives it and may write files in `request.cwd`. */
export type MockReply = ((request: AgentRequest) => unknown) | object;

/** By role name. A list is used in turn, and its last entry is repeated. */
export type MockHandlers = Record<string, MockReply | MockReply[]>;

/** Answers for each role with no model and no runtime. */
export class MockProvider implements Provider {
  readonly calls: AgentRequest[] = [];
  readonly #handlers: Map<string, MockReply[]>;

  constructor(handlers: MockHandlers = {}) {
    this.#handlers = new Map(Object.entries(handlers).map(([role, replies]) => [role, [replies].flat()]));
  }

  async run(request: AgentRequest): Promise<AgentResult> {
    request.signal.throwIfAborted();
    this.calls.push(request);
    const replies = this.#handlers.get(request.role) ?? [];
    const reply = replies.length > 1 ? replies.shift() : replies[0];
    if (!reply) {
      const known = [...this.#handlers.keys()].join(", ") || "none";
      throw new UsageError(`MockProvider has no handler for the role "${request.role}".`, `Add one. It has: ${known}.`);
    }
    return { output: typeof reply === "function" ? await reply(request) : reply, costUsd: 0, turns: 1 };
  }

  async account(): Promise<Account> {
    return { payer: "nobody (mock provider)", notional: true };
  }
}
