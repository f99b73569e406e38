import { type Options, type Query, query, type SDKUserMessage } from "@anthropic-ai/claude-agent-sdk/core";
import { deadline } from "../../workspace/deadline.ts";
import { type Owned, spawnOwned } from "../../workspace/processes.ts";

export interface Runtime {
  query: Query;
  /** The end of its standard error. */
  lastWords(): string;
  /** Ends it and all that it started. Messages that it had already written can still be read. */
  stop(): Promise<void>;
}

/** On SIGTERM the runtime saves its transcript and ends its commands. It gets this long for that. */
const GRACE_MS = 1000;

async function endProcess(owned: Owned): Promise<void> {
  if (owned.child.pid) owned.child.kill("SIGTERM");
  const grace = deadline(GRACE_MS, () => void owned.stop());
  await owned.exited;
  grace.cancel();
}

/** Starts the runtime so that it cannot outlive Slipway. */
export function startRuntime(prompt: string | AsyncIterable<SDKUserMessage>, options: Options): Runtime {
  let owned: Owned | undefined;
  let stopped: Promise<void> | undefined;
  let stderr = "";
  const spawnClaudeCodeProcess: Options["spawnClaudeCodeProcess"] = ({ command, args, cwd, env }) => {
    owned = spawnOwned(command, args, { cwd, env });
    owned.child.stderr.setEncoding("utf8").on("data", (text) => {
      stderr = (stderr + text).slice(-4000);
    });
    return owned.child;
  };
  return {
    query: query({ prompt, options: { ...options, spawnClaudeCodeProcess } }),
    lastWords: () => stderr.trim().split("\n").slice(-3).join(" "),
    async stop() {
      stopped ??= owned && endProcess(owned);
      await stopped;
    },
  };
}
