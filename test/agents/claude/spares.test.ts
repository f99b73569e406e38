import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { answer, bash, steps } from "../../../src/testing/index.ts";
import { harness } from "./support.ts";

const KIND = { role: "developer", system: "You are a developer.", tools: ["Bash"], schema: z.object({}) };

/** The runtimes that this test has started. */
function runtimes() {
  const { stdout } = spawnSync("pgrep", ["-P", String(process.pid), "-f", "stream-json"], { encoding: "utf8" });
  return stdout.split("\n").filter(Boolean);
}

async function expecting(env = {}) {
  const probe = [bash("echo $CLAUDE_PID $CONFINED; pwd; echo $FROM_PROJECT"), bash("forbidden"), answer({})];
  const h = await harness((turn) => (turn.round === 0 ? steps(turn, probe) : answer({})), { env });
  const over = new AbortController();
  onTestFinished(() => over.abort());
  await h.provider.expect([KIND, KIND], over.signal);
  await expect.poll(runtimes, { timeout: 60_000 }).toHaveLength(2);
  return { h, over, waiting: runtimes() };
}

test("a runtime that was started ahead takes its session's folder, shell, guard and headers, and can be resumed", async () => {
  const { h, over, waiting } = await expecting({ ANTHROPIC_CUSTOM_HEADERS: "x-team: blue" });
  mkdirSync(join(h.cwd, ".claude"));
  writeFileSync(join(h.cwd, ".claude/settings.json"), JSON.stringify({ env: { FROM_PROJECT: "loaded" } }));
  const refuseCommand = (command) => (command === "forbidden" ? "Not that." : undefined);
  expect(h.model.requests).toEqual([]);
  await h.run({ ...KIND, task: "a", confinement: { ...h.confinement, refuseCommand } });

  const [first, second, third] = h.model.requests;
  expect(first).toMatchObject({ role: "developer", task: "a", headers: { "x-team": "blue" } });
  expect(waiting.map((pid) => `${pid} yes\n${h.cwd}`)).toContain(second.results[0].text.trim());
  expect(third.results[0]).toMatchObject({ isError: true, text: expect.stringContaining("Not that.") });

  await h.run({ ...KIND, resume: h.session() });
  const resumed = h.model.requests.at(-1);
  expect(resumed.round).toBe(1);
  expect([resumed.body.tools, resumed.body.system]).toEqual([first.body.tools, first.body.system]);

  expect(runtimes()).toHaveLength(1);
  over.abort();
  await expect.poll(runtimes, { timeout: 60_000 }).toEqual([]);
});

test("a wrong guess is replaced, and a waiting runtime that has died costs its session nothing", async () => {
  const { h, over, waiting } = await expecting();
  const longer = { ...KIND, maxTurns: 9 };
  await h.provider.expect([longer], over.signal);
  await expect.poll(() => runtimes().map((pid) => waiting.includes(pid)), { timeout: 60_000 }).toEqual([false]);

  process.kill(Number(runtimes()[0]), "SIGKILL");
  expect(await h.run(longer)).toMatchObject({ output: {}, turns: 3 });
});
