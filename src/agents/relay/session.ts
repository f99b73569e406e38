import { messageOf } from "../../core/errors.ts";
import { paragraphs } from "../../core/prompt-parts.ts";
import { requireOptional } from "../../store/optional.ts";
import { deadline } from "../../workspace/deadline.ts";
import type { Quarters } from "../../workspace/types.ts";
import { type AgentEvent, type AgentRequest, type AgentResult, ProviderError } from "../provider.ts";
import type { Driver, Surroundings } from "./driver.ts";
import { Relay, type Upstream } from "./relay.ts";
import { CLOSING_WORD } from "./wires.ts";
import { INSTRUCTIONS, Work } from "./work.ts";

export interface Setup {
  name: string;
  driver: Driver;
  upstream: Upstream;
}

/** A session's id is the name of the agent's quarters, and the agent's own id. */
function locate(session: string | undefined): { home?: string; id?: string } {
  if (session === undefined) return {};
  const [, home, id] = /^([0-9a-f]+)\/(.+)$/.exec(session) ?? [];
  if (!home) throw new ProviderError("context", "There is no such conversation.");
  return { home, id };
}

/** One call of the provider, which is one conversation with an agent in its quarters. */
export async function converse(asked: AgentRequest, { name, driver, upstream }: Setup): Promise<AgentResult> {
  asked.signal.throwIfAborted();
  const { home: earlier, id: resume } = locate(asked.resume);
  const ended = new AbortController();
  const fail = (error: unknown): void => ended.abort(error);
  const signal = AbortSignal.any([asked.signal, ended.signal]);
  let unannounced: string | undefined;
  const onEvent = (event: AgentEvent): void => {
    // Until the model has replied, there is nothing worth resuming.
    if (event.type === "usage" && unannounced) {
      asked.onEvent({ type: "session", id: unannounced });
      unannounced = undefined;
    }
    asked.onEvent(event);
  };
  const request = { ...asked, signal, onEvent };
  const work = new Work(request, fail);
  if (work.lacking.length > 0) {
    const problem = `The ${asked.role} role needs ${work.lacking.join(" and ")}, which ${name} cannot be given.`;
    throw new ProviderError(
      "account",
      `${problem} Put "provider: claude" in the frontmatter of .slipway/roles/${asked.role}.md.`,
    );
  }

  const relay = new Relay(request, upstream, work, fail);
  const timeout = deadline(asked.timeoutSeconds * 1000, () =>
    fail(new ProviderError("timeout", `The session did not end within ${asked.timeoutSeconds} s.`)),
  );
  let quarters: Quarters | undefined;
  try {
    quarters = await asked.confinement.quarters({ server: relay.server, name: earlier });
    if (!quarters) throw new Error("The earlier conversation is gone, or in use.");
    const { name: prefix, home, cwd, tmp, port } = quarters;
    const modelUrl = `http://127.0.0.1:${port}/${relay.secret}`;
    const surroundings: Surroundings = {
      home,
      cwd,
      tmp,
      modelUrl,
      toolsUrl: `${modelUrl}/mcp`,
      key: "held-by-slipway",
      model: asked.model,
      effort: asked.effort,
      system: paragraphs(asked.system, INSTRUCTIONS),
    };
    const reads = requireOptional(driver.packages).map((folder) => folder.replace(/(?<=\/node_modules)\/.*/, ""));
    const executable = await quarters.install({ ...driver.program(surroundings), reads });
    const onSession = (id: string): void => {
      unannounced = `${prefix}/${id}`;
    };
    const onWords = (words: string): void => {
      const text = words.trim();
      if (text && text !== CLOSING_WORD) onEvent({ type: "activity", text });
    };
    signal.throwIfAborted();
    const launch = { ...surroundings, executable, resume, signal, onSession, onWords };
    await driver.converse(launch, work.prompts(asked.prompt));
  } catch (error) {
    const kind = resume !== undefined && relay.turns === 0 ? "context" : "crashed";
    fail(new ProviderError(kind, `${name} failed: ${messageOf(error)}`));
  } finally {
    timeout.cancel();
    fail(new ProviderError("crashed", `${name} ended with no answer.`));
    await quarters?.close();
    await relay.settle();
  }
  // An answer that came in spite of the signal has been paid for.
  if (!work.answer) throw signal.reason;
  return { output: work.answer.output, costUsd: relay.costUsd, turns: relay.turns };
}
