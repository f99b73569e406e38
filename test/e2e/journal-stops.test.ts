import { expect, test } from "vitest";
import { answer, read, stall, steps, write } from "../../src/testing/index.ts";
import { cliProject, until } from "../support/cli.ts";
import { git } from "../support/repo.ts";
import { done, moduleFiles, planOf, team } from "../support/team.ts";

test("Ctrl+C and SIGKILL lose no edit and no finished step, and a second copy names the first", async () => {
  const [code, spec] = Object.entries(moduleFiles("health")).map(([path, text]) => write(path, text));
  let sitting = 0;
  const developer = (turn) => steps(turn, [[code, stall()], [spec, stall()], [answer(done())]][sitting]);
  const { dir, slipway, json, model, sessions } = await cliProject({ script: team({ developer }) });
  const stalls = (count) => until(() => model.requests.filter(({ reply }) => reply?.type === "stall").length === count);

  const first = slipway("build", "Add health", "--yes", "--json");
  await stalls(1);
  for (const second of await Promise.all([json("build", "Add health", "--yes"), json("discard")])) {
    expect(second).toMatchObject({ exitCode: 2, reasons: [expect.stringContaining(`process ${first.pid}`)] });
  }
  first.kill("SIGINT");
  const { exitCode, stdout } = await first;
  expect([exitCode, JSON.parse(stdout).status]).toEqual([130, "paused"]);

  sitting = 1;
  const second = slipway("resume", "--yes");
  await stalls(2);
  second.kill("SIGKILL");
  await second;
  expect(await json("status")).toMatchObject({ status: "paused", next: "slipway resume" });
  const { saved } = await json("clean");
  expect(saved.map((ref) => git(dir, "show", `${ref}:test/health.test.js`))).toEqual([
    expect.stringContaining("works"),
  ]);

  sitting = 2;
  const built = await json("build", "Add health", "--yes");
  expect(built, built.stderr).toMatchObject({ exitCode: 0, status: "approved" });
  expect(git(dir, "diff", "--name-only", "main", built.branch)).toBe("src/health.js\ntest/health.test.js");
  expect(sessions("product")).toHaveLength(1);
  expect(sessions("developer").map(({ round }) => round > 0)).toEqual([false, true, true]);
});

test("with eight lanes busy, the run pauses within a request a lane of its cap, and raising it goes on", async () => {
  const ids = [..."abcdefgh"];
  let raised = false;
  const developer = async () => {
    if (raised) return answer({ outcome: "blocked", summary: "Went on." });
    await until(() => sessions("developer").length === ids.length);
    return read("package.json");
  };
  const { json, sessions, events } = await cliProject({
    files: { "plan.md": planOf(Object.fromEntries(ids.map((id) => [id, []]))) },
    script: team({ developer }),
  });
  const paused = await json("build", "--spec", "plan.md", "--yes", "--lanes", "8", "--budget", "0.15");
  expect(paused, paused.stderr).toMatchObject({ exitCode: 3, next: expect.stringContaining("resume --budget") });
  const dearest = Math.max(...events().map(({ usage }) => usage?.costUsd ?? 0));
  expect(paused.costUsd).toBeGreaterThanOrEqual(0.15);
  expect(paused.costUsd).toBeLessThanOrEqual(0.15 + ids.length * dearest);
  expect(await json("resume")).toMatchObject({ exitCode: 3, costUsd: paused.costUsd });

  raised = true;
  const resumed = await json("resume", "--budget", "5", "--max-sessions", "1");
  expect(resumed.reasons.join(" ")).toContain("Went on.");
  expect(resumed.costUsd).toBeGreaterThan(paused.costUsd);
});
