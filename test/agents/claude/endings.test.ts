import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { failureOfResult } from "../../../src/agents/claude/failure.ts";
import { answer, bash, stall, steps, write } from "../../../src/testing/index.ts";
import { failure, harness, sum } from "./support.ts";

const done = answer({ summary: "done" });
const until = (condition) => vi.waitUntil(condition, { timeout: 120_000 });

function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return !existsSync("/proc") || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

const pidsIn = (file) => until(() => existsSync(file) && readFileSync(file, "utf8").match(/\d+/g)?.map(Number));

test("a silent model is ended with its spend counted, and the session can go on", async () => {
  const h = await harness((turn) => (turn.round === 0 ? steps(turn, [write("a.txt", "kept"), stall()]) : done));
  expect(await failure(h.run({ stallSeconds: 3 }))).toMatchObject({ kind: "stalled" });
  expect(sum(h.usage(), (usage) => usage.calls)).toBe(2);

  await h.run({ resume: h.session(), prompt: "Go on." });
  expect(JSON.stringify(h.model.requests.at(-1).body.messages)).toContain("kept");
});

test("a running tool is not silence, but the session's deadline still holds", async () => {
  const h = await harness(() => bash("sleep 100"));
  expect(await failure(h.run({ stallSeconds: 3, timeoutSeconds: 5 }))).toMatchObject({ kind: "timeout" });
});

test("an abort ends the runtime and its command, and the session can go on", async () => {
  const h = await harness((turn) => (turn.round === 0 ? bash("echo $CLAUDE_PID $$ > pids; sleep 100") : done));
  const controller = new AbortController();
  const running = failure(h.run({ signal: controller.signal }));
  const pids = await pidsIn(join(h.cwd, "pids"));
  controller.abort(new Error("Stop"));
  expect(await running).toBe(controller.signal.reason);
  expect(pids).toHaveLength(2);
  await until(() => !pids.some(isRunning));

  expect(await h.run({ resume: h.session(), prompt: "Go on." })).toMatchObject({ turns: 1 });
  expect(h.model.requests.at(-1)).toMatchObject({ round: 1, step: 0 });
});

test("a runtime that dies is a crash", async () => {
  const h = await harness((turn) => steps(turn, [bash("echo $CLAUDE_PID > pids"), stall()]));
  const running = failure(h.run());
  await until(() => h.model.requests.length === 2);
  process.kill((await pidsIn(join(h.cwd, "pids")))[0], "SIGKILL");
  expect(await running).toMatchObject({ kind: "crashed" });
});

test("a runtime that cannot start is a crash", async () => {
  const h = await harness(() => done);
  expect(await failure(h.run({ cwd: join(h.cwd, "gone") }))).toMatchObject({ kind: "crashed" });
});

test("a connection that breaks in the middle of a reply is an outage, and what was used is counted", async () => {
  const h = await harness(stall);
  const running = failure(h.run());
  await until(() => h.usage().length > 0);
  await h.model.close();
  expect(await running).toMatchObject({ kind: "throttled" });
  expect(sum(h.usage(), (usage) => usage.cacheWriteTokens)).toBe(h.model.requests[0].usage.cache_creation_input_tokens);
});

test("after a SIGKILL of Slipway no runtime is left, and the conversation can go on", async () => {
  const first = [bash("echo $CLAUDE_PID > pids; echo remembered"), stall()];
  const h = await harness((turn) => (turn.round === 0 ? steps(turn, first) : done));
  const program = `
    import { z } from "zod";
    import { ClaudeCodeProvider } from ${JSON.stringify(join(process.env.TEST_BUILD, "agents/claude/provider.js"))};
    const { cwd, confinement } = ${JSON.stringify({ cwd: h.cwd, confinement: h.confinement })};
    await new ClaudeCodeProvider().run({
      role: "developer", name: "n", system: "s", prompt: "Start.", cwd, tools: ["Bash"], extraTools: [],
      schema: z.object({}), confinement: { ...confinement, refuseCommand() {} }, timeoutSeconds: 170, stallSeconds: 170,
      signal: new AbortController().signal, onEvent: (event) => event.id && console.log(event.id),
    });`;
  const slipway = spawn(process.execPath, ["--input-type=module", "-e", program], { env: h.env });
  onTestFinished(() => slipway.kill("SIGKILL"));
  const session = String(await once(slipway.stdout, "data")).trim();
  const [runtime] = await pidsIn(join(h.cwd, "pids"));
  const transcript = join(h.home, ".claude/projects", h.cwd.replace(/[^a-z0-9]/gi, "-"), `${session}.jsonl`);
  await until(() => existsSync(transcript) && readFileSync(transcript, "utf8").includes("tool_result"));
  slipway.kill("SIGKILL");
  await until(() => !isRunning(runtime));

  await h.run({ resume: session, prompt: "Go on." });
  expect(JSON.stringify(h.model.requests.at(-1).body.messages)).toContain('"content":"remembered"');
});

test("a reply that the model declines is no crash, so it is not asked for again", () => {
  const result = { subtype: "success", is_error: true, stop_reason: "refusal", result: "It was flagged." };
  expect(failureOfResult(result, { hasHistory: true })).toEqual({ kind: "output", reason: "It was flagged." });
});
