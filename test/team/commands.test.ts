import { expect, test } from "vitest";
import { answer, apiError, bash, steps } from "../../src/testing/index.ts";
import { cliProject } from "../support/cli.ts";
import { git } from "../support/repo.ts";
import { planOf, team } from "../support/team.ts";
import { edit, read, rolesOf } from "./support.ts";

test("brief waits for approval, consult advises the run, approve clears it, and --step pauses it", async () => {
  const advises = (advice) => () => answer({ advice });
  const { dir, slipway, json, sessions } = await cliProject({
    files: { "call.txt": "so, um, a health page" },
    script: team({ briefer: advises("# Draft"), "brief-refiner": advises("# Health"), analyst: advises("Mind zero.") }),
  });
  const waiting = await json("brief", "call.txt");
  expect(waiting, waiting.stderr).toMatchObject({ exitCode: 3, run: "call", status: "paused" });
  expect(read(dir, ".slipway/briefs/call.md")).toBe("# Health\n");

  const advice = await slipway("consult", "analyst", "Any edge cases?");
  expect(advice, advice.all).toMatchObject({ exitCode: 0, stdout: "### analyst, on: Any edge cases?\n\nMind zero." });
  expect((await json("status", "call")).reasons).toEqual(waiting.reasons);

  expect((await slipway("approve")).stdout).toContain("The brief of run call is approved.");
  const stepped = await json("sprint", "--yes", "--auto", "--step");
  expect(stepped, stepped.stderr).toMatchObject({ exitCode: 3, reasons: [expect.stringMatching(/^Checkpoint/)] });
  expect(rolesOf(sessions())).toEqual(["briefer", "brief-refiner", "analyst", "product"]);
  expect(sessions("product")[0].prompt).toMatch(/# Health[\s\S]*Mind zero/);
});

test("a model that the API does not know pauses until a fallback is declared, and a specialist runs by hand", async () => {
  const { dir, slipway, json, sessions } = await cliProject({
    files: {
      "plan.md": planOf({ a: [] }),
      "team.json": JSON.stringify({
        version: 1,
        agents: { dev: { model: "claude-gone-1", reasoning_effort: "ultra", fallbacks: [] } },
      }),
    },
    script: team({
      developer: (turn) => turn.model === "claude-gone-1" && apiError(404),
      tester: (turn) => steps(turn, [bash("rm src/a.js"), answer({ findings: [] })]),
    }),
  });
  const paused = await json("build", "--spec", "plan.md", "--manifest", "team.json", "--yes");
  expect(paused, paused.stderr).toMatchObject({ exitCode: 3, reasons: [expect.stringMatching(/dev cannot run on/)] });

  edit(dir, "team.json", "[]", '[{ "model": "configured-default", "on": ["unavailable"] }]');
  expect(await slipway("specialist", "tester")).toMatchObject({ exitCode: 2, all: expect.stringMatching(/--manual/) });
  const built = await json("specialist", "tester", "--manual");
  expect(built, built.stderr).toMatchObject({ exitCode: 0, status: "approved" });
  expect(built.stderr).toContain("dev runs on its fallback, claude, in place of claude (claude-gone-1)");
  expect(sessions("tester")).toHaveLength(1);
  expect(sessions("developer").at(-1).body.output_config.effort).toBe("max");
  expect(sessions("tester")[0].body.output_config.effort).not.toBe("max");
  expect(git(dir, "show", `${built.branch}:src/a.js`)).toContain('"a"');
});
