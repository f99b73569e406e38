import type { Turn } from "./turn.ts";

export type Action = { type: "text"; text: string } | { type: "tool"; name: string; input: Record<string, unknown> };

export interface ApiError {
  type: "error";
  status: number;
  error: { type: string; message: string };
  headers: Record<string, string>;
}

/** One model turn. A list is several actions in the same turn. */
export type Reply = Action | Action[] | ApiError | { type: "stall" };

const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  529: "overloaded_error",
};

/** Calls any tool. A relative `file_path` resolves against the turn's working directory. */
export function tool(name: string, input: Record<string, unknown> = {}): Action {
  return { type: "tool", name, input };
}

export function bash(command: string): Action {
  return tool("Bash", { command });
}

export function read(path: string): Action {
  return tool("Read", { file_path: path });
}

export function write(path: string, content: string): Action {
  return tool("Write", { file_path: path, content });
}

export function edit(path: string, oldText: string, newText: string): Action {
  return tool("Edit", { file_path: path, old_string: oldText, new_string: newText });
}

export function say(text: string): Action {
  return { type: "text", text };
}

/** Gives the role's typed output, which ends the session. */
export function answer(output: object): Action {
  return tool("StructuredOutput", { ...output });
}

export function apiError(
  status: number,
  details: { type?: string; message?: string; headers?: Record<string, string> } = {},
): ApiError {
  const type = details.type ?? ERROR_TYPES[status] ?? "api_error";
  return { type: "error", status, error: { type, message: details.message ?? type }, headers: details.headers ?? {} };
}

/** A used-up quota that comes back at `resetsAt`, a date or epoch milliseconds. */
export function usageLimit(resetsAt: Date | number): ApiError {
  const seconds = Math.ceil(Number(resetsAt) / 1000);
  return apiError(429, {
    message: "This request would exceed your account's usage limit.",
    headers: {
      "retry-after": String(Math.max(1, seconds - Math.floor(Date.now() / 1000))),
      "anthropic-ratelimit-unified-status": "rejected",
      "anthropic-ratelimit-unified-reset": String(seconds),
      "anthropic-ratelimit-unified-representative-claim": "five_hour",
    },
  });
}

/** Starts a reply, and then sends nothing more. */
export function stall(): Reply {
  return { type: "stall" };
}

/** Picks the reply for the turn's step. Past the end, the last one is repeated. */
export function steps(turn: Pick<Turn, "step">, replies: Reply[]): Reply {
  const reply = replies[turn.step] ?? replies.at(-1);
  if (!reply) throw new Error("steps() needs at least one reply.");
  return reply;
}
