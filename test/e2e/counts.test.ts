// What speed and cost rest on, in counts that need no clock.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Orchestrator } from "../../src/index.ts";
import { cliProject } from "../support/cli.ts";
import { mockProject } from "../support/mock.ts";
import { git, scratch } from "../support/repo.ts";
import { planOf } from "../support/team.ts";

const independent = (count) => planOf(Object.fromEntries(Array.from({ length: count }, (_, n) => [`part-${n}`, []])));

test("an approved plan takes no planning session, and its developers send one small prefix, read from the cache", async () => {
  const { dir, json, sessions } = await cliProject({ files: { "plan.md": planOf({ a: [], b: [], c: ["a", "b"] }) } });
  const waiting = await json("build", "--spec", "plan.md");
  expect(waiting, waiting.stderr).toMatchObject({ exitCode: 3, status: "paused", next: "slipway resume --yes" });
  expect(sessions()).toEqual([]);

  const built = await json("resume", "--yes");
  expect(built, built.stderr).toMatchObject({ exitCode: 0, status: "approved" });
  const roles = sessions().map(({ role }) => role);
  expect(roles.sort()).toEqual(["developer", "developer", "developer", "qa", "reviewer", "security"]);
  expect(git(dir, "show", `${built.branch}:plan.md`).match(/\[x\]/g)).toHaveLength(3);

  const developers = sessions("developer");
  expect(developers.at(-1).prompt).toMatch(/What it builds on\n- a \(src\/a.js/);
  const prefixes = developers.map(({ body }) => JSON.stringify([body.tools, body.system]));
  expect(new Set(developers.map(({ cwd }) => cwd)).size).toBeGreaterThan(1);
  expect(new Set(prefixes).size).toBe(1);
  expect(prefixes[0].length / 4).toBeLessThan(2700);
  expect(developers.at(-1).usage.cache_read_input_tokens).toBeGreaterThan(0.9 * (prefixes[0].length / 4));
  expect(developers.at(-1).usage.cache_creation_input_tokens).toBeLessThan(300);
});

test("sixteen tasks that finish together land in a few runs of the suite, each with its own red test", async () => {
  // The suite stands for a slow one: it does not end while a task is still on its way to the queue.
  const signals = scratch();
  const [hold, tally] = [join(signals, "hold"), join(signals, "tally")];
  const events = [];
  const project = mockProject({
    files: { "plan.md": independent(16) },
    beforeTests: `echo run >> ${tally}; while [ -e ${hold} ]; do sleep 0.2; done`,
    config: { sandbox: { allowWrite: [signals] } },
    onEvent(event, { queue }) {
      events.push(event.type);
      if (event.type === "plan.approved") writeFileSync(hold, "");
      if (queue.length === 16) rmSync(hold, { force: true });
    },
  });
  const { status, state } = await project.orchestrator.build({ spec: "plan.md" }, { lanes: 16 });

  expect(status).toBe("approved");
  for (const { task, evidence } of state.tasks.values()) expect(evidence.redTests.join()).toContain(`${task.id} works`);
  const batches = events.filter((type) => type === "batch.landed").length;
  const runs = readFileSync(tally, "utf8").match(/run/g).length;
  expect(batches).toBeLessThanOrEqual(2);
  // The baseline and the marks, and for each batch its head and one red run.
  expect(runs).toBeLessThanOrEqual(2 + 2 * batches);
});

test("a provider is told of each developer and of the last reviewers before they come, just as they will be", async () => {
  const fixed = ({ role, system, tools, model, maxTurns }) => JSON.stringify([role, system, tools, model, maxTurns]);
  const [told, foreseen, signals] = [new Set(), [], new Set()];
  const { dir, provider } = mockProject({ files: { "plan.md": `Shared context.\n\n${planOf({ a: [], b: ["a"] })}` } });
  const foreseeing = {
    async expect(sessions, until) {
      for (const session of sessions) told.add(fixed(session));
      signals.add(until);
    },
    async run(request) {
      foreseen.push([request.role, told.has(fixed(request))]);
      if (request.role !== "developer") return provider.run(request);
      told.clear();
      request.onEvent({ type: "session", id: request.task });
      await expect.poll(() => told.size, { timeout: 60_000 }).toBeGreaterThan(0);
      return provider.run(request);
    },
  };
  await new Orchestrator({ root: dir, provider: foreseeing }).build({ spec: "plan.md" }, { lanes: 1 });

  const roles = ["developer", "developer", "qa", "reviewer", "security"];
  expect(foreseen.toSorted()).toEqual(roles.map((role) => [role, true]));
  expect([...signals].map(({ aborted }) => aborted)).toEqual([true]);
});
