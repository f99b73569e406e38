import type { IncomingHttpHeaders } from "node:http";
import { blocksOf, type Message, type RequestBody, textOf } from "./messages.ts";

/** One model request, as a script sees it. */
export interface Turn {
  role: string | undefined;
  task: string | undefined;
  /** From the last `Working directory: <path>` line in a prompt. */
  cwd: string | undefined;
  /** The latest real prompt: not a tool result, and not the runtime's own reminders. */
  prompt: string;
  /** Model turns since that prompt, from 0. */
  step: number;
  /** Real prompts before that one in this conversation. */
  round: number;
  system: string;
  /** The names of the tools on offer. */
  tools: string[];
  model: string;
  /** The API key or bearer token. */
  apiKey: string | undefined;
  /** What the tools of the model's last turn returned, in the order of the calls. */
  results: { text: string; isError: boolean }[];
  body: RequestBody;
  headers: IncomingHttpHeaders;
}

const RUNTIME_NOTE =
  /^\s*(<system-reminder>|<total_tokens>|<session_context>|\[Request interrupted|\[structured-output-enforce\]|Stop hook feedback:|Continue from where you left off\.\s*$)/;

function promptsOf(message: Message): string[] {
  if (message.role !== "user") return [];
  return blocksOf(message.content).flatMap(({ text }) => (text && !RUNTIME_NOTE.test(text) ? [text] : []));
}

/** The runtime puts this in the model's mouth when it resumes a session that was cut short. */
function isFiller(message: Message): boolean {
  return message.role === "assistant" && textOf(message.content) === "No response requested.";
}

function header(headers: IncomingHttpHeaders, name: string): string | undefined {
  const value = headers[name];
  return typeof value === "string" ? decodeURIComponent(value) : undefined;
}

export function turnOf(body: RequestBody, headers: IncomingHttpHeaders): Turn {
  const messages = body.messages.filter((message) => !isFiller(message));
  const prompts = messages.flatMap(promptsOf);
  const promptAt = messages.findLastIndex((message) => promptsOf(message).length > 0);
  const replyAt = messages.findLastIndex((message) => message.role === "assistant");
  const calls = blocksOf(messages[replyAt]?.content).map((block) => block.id);
  return {
    role: header(headers, "x-slipway-role"),
    task: header(headers, "x-slipway-task"),
    cwd: [...prompts.join("\n").matchAll(/^Working directory: (.+)$/gm)].at(-1)?.[1],
    prompt: prompts.at(-1) ?? "",
    step: messages.slice(promptAt + 1).filter((message) => message.role === "assistant").length,
    round: Math.max(0, prompts.length - 1),
    system: textOf(body.system),
    tools: (body.tools ?? []).flatMap((offered) => offered.name ?? []),
    model: body.model,
    apiKey:
      (headers["x-api-key"] ?? headers["x-goog-api-key"])?.toString() ?? headers.authorization?.replace(/^Bearer /, ""),
    results: messages
      .slice(replyAt + 1)
      .flatMap((message) => blocksOf(message.content))
      .filter((block) => block.type === "tool_result")
      .sort((a, b) => calls.indexOf(a.tool_use_id) - calls.indexOf(b.tool_use_id))
      .map((block) => ({ text: textOf(block.content), isError: block.is_error === true })),
    body,
    headers,
  };
}
