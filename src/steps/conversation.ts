import * as z from "zod";
import type { Output, OutputKind } from "../agents/outputs.ts";
import { type AgentEvent, type AgentRequest, ProviderError } from "../agents/provider.ts";
import { paragraphs } from "../core/prompt-parts.ts";
import { keyOf, type Step } from "../core/steps.ts";
import type { TakenFallback } from "../core/team.ts";
import { clip, dollars } from "../core/text.ts";
import { NO_TOKENS, type Usage } from "../core/usage.ts";
import type { StepContext } from "./context.ts";
import { runSeated } from "./seats.ts";

export type SharedRequest = Omit<AgentRequest, "prompt" | "resume" | "onEvent">;

export const INTERRUPTED = "You were interrupted. Go on, and give your answer.";

/** Stalls and crashes that one step rides out: running with no reply in between, and in all. */
const FRUITLESS_BREAKS = 2;
const BREAKS = 10;

/** Calls to the provider for one step, with all that they spend and do put in the journal. */
export class Conversation {
  /** The provider's session, once it has named one. */
  id: string | undefined;
  readonly #context: StepContext;
  readonly #key: string;
  readonly #request: SharedRequest;
  readonly #stop = new AbortController();
  #usd = 0;
  #calls = 0;
  #breaks = 0;

  constructor(context: StepContext, step: Step, request: SharedRequest) {
    this.#context = context;
    this.#key = keyOf(step);
    this.#request = { ...request, signal: AbortSignal.any([request.signal, this.#stop.signal]) };
  }

  /** Goes on with `resume` where it can, and else starts afresh from `prompt`. */
  async ask<Kind extends OutputKind>(prompt: string, resume?: { id: string; news: string }): Promise<Output<Kind>> {
    if (!resume) return this.#persist(prompt);
    try {
      return await this.#persist(resume.news, resume.id);
    } catch (error) {
      if (!(error instanceof ProviderError && error.kind === "context")) throw error;
      return this.#persist(prompt);
    }
  }

  /** A long session meets the odd stall or crash. That is no failure of its step, so long as it gets somewhere. */
  async #persist<Kind extends OutputKind>(first: string, earlier?: string): Promise<Output<Kind>> {
    let [message, resume, fruitless] = [first, earlier, 0];
    for (;;) {
      const callsBefore = this.#calls;
      try {
        return await this.#call(message, resume);
      } catch (error) {
        if (!(error instanceof ProviderError && (error.kind === "stalled" || error.kind === "crashed"))) throw error;
        // A request is counted as its reply starts, so only a second one shows that a reply was whole.
        const advanced = this.#calls - callsBefore > 1;
        fruitless = advanced ? 0 : fruitless + 1;
        this.#breaks += 1;
        if (fruitless > FRUITLESS_BREAKS || this.#breaks > BREAKS) throw error;
        if (advanced && this.id) [message, resume] = [INTERRUPTED, this.id];
        this.#context.record({ type: "note", text: `${this.#key}: ${error.message} Trying again.` });
      }
    }
  }

  async #call<Kind extends OutputKind>(message: string, resume?: string): Promise<Output<Kind>> {
    const request = this.#request;
    const [usdBefore, callsBefore] = [this.#usd, this.#calls];
    request.signal.throwIfAborted();
    const result = await runSeated(this.#context, {
      ...request,
      prompt: paragraphs(`Working directory: ${request.cwd}`, message),
      resume,
      onEvent: (event) => this.#note(event),
    });
    const costUsd = result.costUsd - (this.#usd - usdBefore);
    if (costUsd > 1e-9) this.#spend({ ...NO_TOKENS, costUsd, calls: this.#calls > callsBefore ? 0 : result.turns });
    const answer = request.schema.safeParse(result.output);
    if (answer.success) return answer.data as Output<Kind>;
    throw new ProviderError(
      "output",
      `The ${request.role} role gave no valid answer: ${z.prettifyError(answer.error)}`,
    );
  }

  #note(event: AgentEvent): void {
    const key = this.#key;
    try {
      if (event.type === "usage") this.#spend(event.usage);
      else if (event.type === "activity") this.#context.record({ type: "activity", key, text: clip(event.text, 300) });
      else if (event.type === "fallback") this.#fallBack(event);
      else if (event.id !== this.id) {
        this.id = event.id;
        this.#context.record({ type: "session.opened", key, id: event.id });
      }
    } catch (error) {
      // What cannot be recorded must not be spent.
      this.#stop.abort(error);
    }
  }

  #fallBack({ seat, from, to, reason }: TakenFallback): void {
    const { state, record } = this.#context;
    if (state.fallbacks.some((taken) => taken.seat === seat && taken.from === from && taken.to === to)) return;
    record(
      { type: "fallback.taken", seat, from, to, reason },
      { type: "note", text: `${seat} runs on its fallback, ${to}, in place of ${from}: ${reason}` },
    );
  }

  #spend(usage: Usage): void {
    const { role, task } = this.#request;
    this.#usd += usage.costUsd;
    this.#calls += usage.calls;
    const { config, state } = this.#context;
    const isFirstUnpriced = usage.unpriced && state.spend.unpricedTokens === 0;
    this.#context.record({ type: "spent", key: this.#key, role, task, usage });
    if (isFirstUnpriced) {
      const text = `${usage.model ?? "The model"} has no known price, so caps in dollars do not hold it. It is capped by unpriced_tokens.`;
      this.#context.record({ type: "note", text });
    }
    const cap = config.sessionBudgetUsd;
    if (cap === undefined || (state.spend.byStep.get(this.#key) ?? 0) < cap) return;
    this.#stop.abort(new ProviderError("turns", `The session reached its cap of ${dollars(cap)}.`));
  }
}
