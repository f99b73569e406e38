import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { query } from "@anthropic-ai/claude-agent-sdk";
import { expect, test } from "vitest";
import { type Owned, spawnOwned } from "../../../src/workspace/processes.ts";
import { scratch } from "../../support/repo.ts";
import { openLane, patiently, serve, sleeper } from "./fixture.ts";

function callBash(response, id, command) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const events = [
    { type: "message_start", message: { id, role: "assistant", model: "scripted", content: [], usage } },
    { type: "content_block_start", index: 0, content_block: { type: "tool_use", id, name: "Bash", input: {} } },
    {
      type: "content_block_delta",
      index: 0,
      delta: { type: "input_json_delta", partial_json: JSON.stringify({ command }) },
    },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: "tool_use" }, usage },
    { type: "message_stop" },
  ];
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
}

test("the real runtime runs its commands inside, keeps its folder, and leaves none when it is killed", async () => {
  const { place, checkout } = await openLane();
  const { shell, tmp } = await place.confine();
  mkdirSync(join(place.dir, "sub"));
  const { command: endless, running } = sleeper();
  const commands = [
    `cd sub && echo "it's" | tr a-z A-Z`,
    "pwd",
    `env; cat /proc/*/environ | tr '\\0' '\\n' | sort -u; cat ${checkout}/.env`,
    endless,
  ];
  let results = [];
  const port = await serve(async (request, response) => {
    if (!/^\/v1\/messages(\?|$)/.test(request.url)) return response.writeHead(404).end();
    const { messages } = await json(request);
    results = messages.flatMap(({ content }) => content).filter(({ type }) => type === "tool_result");
    callBash(response, `call_${results.length}`, commands[results.length]);
  });
  const env = {
    PATH: process.env.PATH,
    HOME: scratch(),
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${port}`,
    ANTHROPIC_API_KEY: "dummy-SECRET",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_SHELL_PREFIX: shell,
    CLAUDE_CODE_TMPDIR: tmp,
  };
  let runtime: Owned;
  const session = query({
    prompt: "Go",
    options: {
      cwd: place.dir,
      env,
      tools: ["Bash"],
      settingSources: [],
      canUseTool: async (_, updatedInput) => ({ behavior: "allow", updatedInput }),
      spawnClaudeCodeProcess(options) {
        runtime = spawnOwned(options.command, options.args, options);
        return runtime.child;
      },
    },
  });
  const ended = (async () => {
    for await (const _ of session);
  })().catch((error) => error);
  await expect.poll(running, patiently).toBe(true);
  await runtime.stop();
  await ended;
  await expect.poll(running, patiently).toBe(false);

  const [quoted, folder, environment] = results.map(({ content }) => content);
  expect(quoted).toBe("IT'S");
  expect(folder).toBe(join(place.dir, "sub"));
  expect(environment).toContain("CI=true");
  expect(environment).not.toContain("SECRET");
});
