// The client's side of the Agent Client Protocol. It offers no files and no terminal: the relay serves the tools.
import { Readable, Writable } from "node:stream";
import { messageOf } from "../../core/errors.ts";
import { importOptional } from "../../store/optional.ts";
import { spawnOwned } from "../../workspace/processes.ts";
import { collectOutput } from "../../workspace/processes-output.ts";
import type { Launch } from "../relay/driver.ts";

export const ACP_SDK = "@agentclientprotocol/sdk";

interface Agent {
  request<Result>(method: string, params: object): Promise<Result>;
}

/** The part of the SDK that is used. It is not installed by default, so its own types cannot be imported. */
interface Sdk {
  PROTOCOL_VERSION: number;
  ndJsonStream(output: unknown, input: unknown): unknown;
  client(options: { name: string }): Client;
}

interface Client {
  onRequest(method: "session/request_permission", handler: (call: { params: Permission }) => object): Client;
  onNotification(method: "session/update", handler: (call: { params: { update: Update } }) => void): Client;
  connectWith(stream: unknown, use: (agent: Agent) => Promise<void>): Promise<void>;
}

interface Permission {
  toolCall: { kind?: string };
  options: { optionId: string; kind: string }[];
}

interface Update {
  sessionUpdate: string;
  content?: { text?: string };
}

interface Capabilities {
  loadSession?: boolean;
  sessionCapabilities?: { resume?: object | null };
  mcpCapabilities?: { http?: boolean };
}

/**
 * A request need not name its tool. Slipway's are of no known kind, and judge their own calls. The agent's own ways to
 * read, edit and run are refused, and the sandbox holds one that does not ask.
 */
function permit({ toolCall, options }: Permission): object {
  const isOurs = (toolCall.kind ?? "other") === "other";
  const option = options.find(({ kind }) => kind === (isOurs ? "allow_once" : "reject_once"));
  return { outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" } };
}

async function openSession(agent: Agent, protocolVersion: number, { cwd, toolsUrl, resume }: Launch): Promise<string> {
  const greeting = await agent.request<{ protocolVersion: number; agentCapabilities?: Capabilities }>("initialize", {
    protocolVersion,
    clientCapabilities: {},
  });
  if (greeting.protocolVersion !== protocolVersion)
    throw new Error(`It speaks version ${greeting.protocolVersion} of the protocol, and Slipway ${protocolVersion}.`);
  const can = greeting.agentCapabilities;
  if (!can?.mcpCapabilities?.http)
    throw new Error("It cannot use an MCP server over HTTP, which Slipway's tools need.");
  const session = { cwd, mcpServers: [{ type: "http", name: "slipway", url: toolsUrl, headers: [] }] };
  if (resume === undefined) return (await agent.request<{ sessionId: string }>("session/new", session)).sessionId;
  // Loading replays the whole conversation to the client, and resuming does not.
  const method = can.sessionCapabilities?.resume ? "session/resume" : can.loadSession && "session/load";
  if (!method) throw new Error("It cannot go on with an earlier conversation.");
  await agent.request(method, { ...session, sessionId: resume });
  return resume;
}

export async function converse(launch: Launch, prompts: Iterable<string>): Promise<void> {
  const sdk = await importOptional<Sdk>(ACP_SDK);
  launch.signal.throwIfAborted();
  const { child, stop } = spawnOwned(launch.executable, [], { env: {} });
  const stderr = collectOutput(child.stderr);
  launch.signal.addEventListener("abort", stop);
  // Undefined while an earlier conversation is replayed.
  let words: string | undefined;
  const say = (): void => {
    if (!words) return;
    launch.onWords(words);
    words = "";
  };
  try {
    await sdk
      .client({ name: "slipway" })
      .onRequest("session/request_permission", ({ params }) => permit(params))
      .onNotification("session/update", ({ params: { update } }) => {
        if (update.sessionUpdate !== "agent_message_chunk") say();
        else if (words !== undefined) words += update.content?.text ?? "";
      })
      .connectWith(sdk.ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)), async (agent) => {
        const sessionId = await openSession(agent, sdk.PROTOCOL_VERSION, launch);
        launch.onSession(sessionId);
        for (const text of prompts) {
          words = "";
          await agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text }] });
          say();
        }
      });
  } catch (error) {
    // Its last words may still be on their way.
    await stop();
    throw new Error(`${messageOf(error)} ${stderr().slice(-200)}`);
  } finally {
    launch.signal.removeEventListener("abort", stop);
    child.stdin.end();
    await stop();
  }
}
