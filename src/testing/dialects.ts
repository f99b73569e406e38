// Other vendors' APIs, put in the terms of the Messages API, so that one script serves every agent.
import { randomUUID } from "node:crypto";
import { type ApiUsage, type Block, type Message, type RequestBody, textOf } from "./messages.ts";
import type { Action } from "./replies.ts";

/** The fields of the three request formats that are read. */
interface Node {
  type?: string;
  role?: string;
  name?: string;
  id?: string;
  text?: string;
  model?: string;
  call_id?: string;
  tool_call_id?: string;
  instructions?: string;
  content?: string | Block[] | null;
  output?: string | Block[];
  response?: { output?: string; error?: string };
  function?: Node;
  functionCall?: Node;
  functionResponse?: Node;
  systemInstruction?: Node;
  input?: Node[];
  messages?: Node[];
  contents?: Node[];
  parts?: Node[];
  tools?: Node[];
  tool_calls?: Node[];
  functionDeclarations?: Node[];
}

export interface Dialect {
  path: RegExp;
  read(body: Node, path: string): RequestBody;
  /** The events of a streamed reply. */
  write(actions: Action[], usage: ApiUsage): object[];
}

const newId = (): string => `call_${randomUUID().slice(0, 8)}`;
const isSystem = ({ role }: Node): boolean => role === "system" || role === "developer";
const said = ({ content }: Node): Block[] => (content ? [{ type: "text", text: textOf(content) }] : []);
const call = (id: string | undefined): Block => ({ type: "tool_use", id });
const result = (id: string | undefined, content?: string | Block[] | null): Block => ({
  type: "tool_result",
  tool_use_id: id,
  content: content ?? "",
});

/** A script names Slipway's tools as a role does, without the prefix that the agent gives them. */
const offered = (tools: Node[]): Block[] => tools.map(({ name }) => ({ name: name?.replace(/^(mcp_)?slipway_/, "") }));

/** One model turn can be several items. */
function joined(messages: Message[]): Message[] {
  const turns: { role: string; content: Block[] }[] = [];
  for (const { role, content } of messages as typeof turns) {
    const last = turns.at(-1);
    if (role === "assistant" && last?.role === role) last.content.push(...content);
    else turns.push({ role, content });
  }
  return turns;
}

const responses: Dialect = {
  path: /\/responses$/,
  read({ model = "", instructions, input = [], tools = [] }) {
    const all = [...tools, ...input.flatMap((item) => item.tools ?? [])];
    const messages = input.flatMap((item): Message[] => {
      if (item.type === "function_call") return [{ role: "assistant", content: [call(item.call_id)] }];
      if (item.type === "function_call_output") return [{ role: "user", content: [result(item.call_id, item.output)] }];
      return item.role && !isSystem(item) ? [{ role: item.role, content: said(item) }] : [];
    });
    return {
      model,
      system: [{ text: instructions }, ...input.filter(isSystem).flatMap(said)],
      tools: offered(all.flatMap((tool) => tool.tools ?? [tool])),
      messages: joined(messages),
    };
  },
  write(actions, { input_tokens, output_tokens }) {
    const items = actions.map((action) =>
      action.type === "text"
        ? { type: "message", role: "assistant", content: [{ type: "output_text", text: action.text }] }
        : {
            type: "function_call",
            call_id: newId(),
            namespace: isAgentsOwn(action.name) ? undefined : "mcp__slipway",
            name: prefixed("", action.name),
            arguments: JSON.stringify(action.input),
          },
    );
    const usage = { input_tokens, output_tokens, total_tokens: input_tokens + output_tokens };
    return [
      ...items.map((item) => ({ type: "response.output_item.done", item })),
      { type: "response.completed", response: { id: `resp_${randomUUID()}`, usage } },
    ];
  },
};

const chat: Dialect = {
  path: /\/chat\/completions$/,
  read: ({ model = "", messages = [], tools = [] }) => ({
    model,
    system: messages.filter(isSystem).flatMap(said),
    tools: offered(tools.flatMap((tool) => tool.function ?? [])),
    messages: messages
      .filter((message) => !isSystem(message))
      .map((message) =>
        message.role === "tool"
          ? { role: "user", content: [result(message.tool_call_id, message.content)] }
          : {
              role: message.role ?? "",
              content: [...said(message), ...(message.tool_calls ?? []).map(({ id }) => call(id))],
            },
      ),
  }),
  write(actions, { input_tokens: prompt_tokens, output_tokens: completion_tokens }) {
    const calls = actions.filter((action) => action.type === "tool");
    const delta = {
      role: "assistant",
      content: actions.map((action) => (action.type === "text" ? action.text : "")).join(""),
      tool_calls: calls.map(({ name, input }, index) => ({
        index,
        id: newId(),
        type: "function",
        function: { name: prefixed("slipway_", name), arguments: JSON.stringify(input) },
      })),
    };
    return [
      { choices: [{ index: 0, delta, finish_reason: calls.length > 0 ? "tool_calls" : "stop" }] },
      { choices: [], usage: { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens } },
    ];
  },
};

const gemini: Dialect = {
  path: /:streamGenerateContent$/,
  read: ({ systemInstruction, contents = [], tools = [] }, path) => ({
    model: /([^/]+):\w+$/.exec(path)?.[1] ?? "",
    system: systemInstruction?.parts?.map(({ text }) => ({ text })),
    tools: offered(tools.flatMap((tool) => tool.functionDeclarations ?? [])),
    messages: joined(
      contents.map(({ role, parts = [] }) => ({
        role: role === "model" ? "assistant" : "user",
        content: parts.map(({ text, functionCall, functionResponse: given }) => {
          if (given) return result(given.id, given.response?.error ?? given.response?.output);
          return functionCall ? call(functionCall.id) : { type: "text", text };
        }),
      })),
    ),
  }),
  write(actions, { input_tokens: promptTokenCount, output_tokens: candidatesTokenCount }) {
    const parts = actions.map((action) =>
      action.type === "text"
        ? { text: action.text }
        : { functionCall: { id: newId(), name: prefixed("mcp_slipway_", action.name), args: action.input } },
    );
    const usageMetadata = { promptTokenCount, candidatesTokenCount };
    return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }], usageMetadata }];
  },
};

/** A role's tools are capitalised, and Slipway's others are written `mcp__slipway__name`, as for Claude. */
function isAgentsOwn(name: string): boolean {
  return !/^([A-Z]|mcp__slipway__)/.test(name);
}

function prefixed(prefix: string, name: string): string {
  return isAgentsOwn(name) ? name : prefix + name.replace(/^mcp__slipway__/, "");
}

export const DIALECTS: Dialect[] = [responses, chat, gemini];
