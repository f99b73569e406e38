import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../core/errors.ts";
import { paragraphs } from "../../core/prompt-parts.ts";
import { deadline } from "../../workspace/deadline.ts";
import { type AgentEvent, type AgentRequest, type AgentResult, ProviderError } from "../provider.ts";
import type { Driver, Surroundings } from "./driver.ts";
import { openDoor } from "./launch.ts";
import { Relay, type Upstream } from "./relay.ts";
import { CLOSING_WORD } from "./wires.ts";
import { INSTRUCTIONS, Work } from "./work.ts";

export interface Setup {
  name: string;
  driver: Driver;
  upstream: Upstream;
  /** The executable that enters the sandbox. */
  entry: string;
}

/** A session's id is the agent's home in the lane's scratch folder, and the agent's own id. */
function locate({ resume, confinement }: AgentRequest): { folder: string; id?: string } {
  if (resume === undefined) return { folder: `agent-${randomBytes(6).toString("hex")}` };
  const [, folder, id] = /^(agent-[0-9a-f]+)\/(.+)$/.exec(resume) ?? [];
  if (folder && existsSync(join(confinement.tmp, folder))) return { folder, id };
  throw new ProviderError("context", "The earlier conversation is not in this lane.");
}

/** One call of the provider, which is one conversation with an agent in the sandbox. */
export async function converse(asked: AgentRequest, { name, driver, upstream, entry }: Setup): Promise<AgentResult> {
  asked.signal.throwIfAborted();
  const { folder, id: resume } = locate(asked);
  const ended = new AbortController();
  const fail = (error: unknown): void => ended.abort(error);
  const signal = AbortSignal.any([asked.signal, ended.signal]);
  let unannounced: string | undefined;
  const onEvent = (event: AgentEvent): void => {
    // Until the model has replied, there is nothing worth resuming.
    if (event.type === "usage" && unannounced) {
      asked.onEvent({ type: "session", id: `${folder}/${unannounced}` });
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
  let door: Awaited<ReturnType<typeof openDoor>> | undefined;
  try {
    door = await openDoor(relay.server, asked.confinement);
    const home = join(asked.confinement.tmp, folder);
    const modelUrl = `http://127.0.0.1:${door.port}/${relay.secret}`;
    const surroundings: Surroundings = {
      home,
      cwd: join(home, "empty"),
      modelUrl,
      toolsUrl: `${modelUrl}/mcp`,
      key: "held-by-slipway",
      model: asked.model,
      effort: asked.effort,
      system: paragraphs(asked.system, INSTRUCTIONS),
    };
    const env = await door.prepare(driver.program(surroundings), surroundings);
    const onSession = (id: string): void => {
      unannounced = id;
    };
    const onWords = (words: string): void => {
      const text = words.trim();
      if (text && text !== CLOSING_WORD) onEvent({ type: "activity", text });
    };
    signal.throwIfAborted();
    const launch = { ...surroundings, executable: entry, env, resume, signal, onSession, onWords };
    await driver.converse(launch, work.prompts(asked.prompt));
  } catch (error) {
    const kind = resume !== undefined && relay.turns === 0 ? "context" : "crashed";
    fail(new ProviderError(kind, `${name} failed: ${messageOf(error)}`));
  } finally {
    timeout.cancel();
    fail(new ProviderError("crashed", `${name} ended with no answer.`));
    await door?.close();
    await relay.settle();
  }
  // An answer that came in spite of the signal has been paid for.
  if (!work.answer) throw signal.reason;
  return { output: work.answer.output, costUsd: relay.costUsd, turns: relay.turns };
}
