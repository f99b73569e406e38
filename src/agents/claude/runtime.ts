import {
  type ClaimOptions,
  type HookCallback,
  type Options,
  prewarm,
  type Query,
  query,
  type SDKMessage,
  type SDKUserMessage,
} from "@anthropic-ai/claude-agent-sdk";
import { deadline } from "../../workspace/deadline.ts";
import { type Owned, spawnOwned } from "../../workspace/processes.ts";

interface Process {
  /** The end of its standard error. */
  lastWords(): string;
  /** Ends it and all that it started. Messages that it had already written can still be read. */
  stop(): Promise<void>;
}

export interface Runtime<Messages = AsyncIterable<SDKMessage>> extends Process {
  query: Messages;
}

export interface Spare extends Process {
  /** Its messages throw `Unclaimed` when it could not take the session. */
  claim(prompt: string, session: ClaimOptions, guard: HookCallback): Runtime;
}

/** The prompt was not sent to the model. */
export class Unclaimed extends Error {}

/** On SIGTERM the runtime saves its transcript and ends its commands. It gets this long for that. */
const GRACE_MS = 1000;

export function guarded(guard: HookCallback): Options["hooks"] {
  return { PreToolUse: [{ hooks: [guard] }] };
}

export function startRuntime(prompt: string | AsyncIterable<SDKUserMessage>, options: Options): Runtime<Query> {
  const { spawnClaudeCodeProcess, ...process } = ownProcess();
  return { ...process, query: query({ prompt, options: { ...options, spawnClaudeCodeProcess } }) };
}

export function startSpare(options: Options): Spare {
  const { spawnClaudeCodeProcess, ...process } = ownProcess();
  let guard: HookCallback | undefined;
  // With no word from a guard, no tool runs.
  const hooks = guarded(async (...call) => (await guard?.(...call)) ?? {});
  const parking = prewarm({ options: { ...options, hooks, spawnClaudeCodeProcess } });
  // Whoever claims it meets the failure.
  parking.catch(() => {});

  async function* messages(prompt: string, session: ClaimOptions): AsyncIterable<SDKMessage> {
    let claimed: Query;
    try {
      const parked = await parking;
      claimed = parked.claim({ prompt, options: session });
      await parked.claimed;
    } catch (cause) {
      throw new Unclaimed("A waiting runtime could not take the session.", { cause });
    }
    yield* claimed;
  }
  return {
    ...process,
    claim(prompt, session, sessionGuard) {
      guard = sessionGuard;
      return { ...process, query: messages(prompt, session) };
    },
  };
}

/** Starts the runtime so that it cannot outlive Slipway. */
function ownProcess(): Process & Pick<Options, "spawnClaudeCodeProcess"> {
  let owned: Owned | undefined;
  let stopped: Promise<void> | undefined;
  let stderr = "";
  return {
    spawnClaudeCodeProcess({ command, args, cwd, env }) {
      if (stopped) throw new Error("The runtime was stopped before it started.");
      owned = spawnOwned(command, args, { cwd, env });
      owned.child.stderr.setEncoding("utf8").on("data", (text) => {
        stderr = (stderr + text).slice(-4000);
      });
      return owned.child;
    },
    lastWords: () => stderr.trim().split("\n").slice(-3).join(" "),
    stop() {
      stopped ??= owned ? endProcess(owned) : Promise.resolve();
      return stopped;
    },
  };
}

async function endProcess(owned: Owned): Promise<void> {
  if (owned.child.pid) owned.child.kill("SIGTERM");
  const grace = deadline(GRACE_MS, () => void owned.stop());
  await owned.exited;
  grace.cancel();
}
