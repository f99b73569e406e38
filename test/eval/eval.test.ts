import { readFileSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { CLI, cliProject } from "../support/cli.ts";
import { scratch } from "../support/repo.ts";
import { team, writes } from "../support/team.ts";

/** It adds the parts and refuses empty text, but lets stray text through. */
const NEARLY = {
  "src/duration.js": `export function toSeconds(text) {
  const parts = [...text.matchAll(/(\\d+)([hms])/g)];
  if (parts.length === 0) throw new RangeError(text);
  return parts.reduce((sum, [, amount, unit]) => sum + amount * { h: 3600, m: 60, s: 1 }[unit], 0);
}\n`,
  "test/mixed.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { toSeconds } from "../src/duration.js";
test("reads a mix", () => assert.equal(toSeconds("1h30m"), 5400));\n`,
};

test("the evaluation says its cap first, spends nothing unasked, and catches an approval that was wrong", async () => {
  const script = team({ developer: (turn) => writes(turn, NEARLY) });
  const { env, model } = await cliProject({ script, runner: "node", env: { TMPDIR: scratch() } });
  const evaluate = (...args) =>
    execa(process.execPath, ["--import", "tsx", "eval/run.ts", "duration", "--cli", CLI, "--budget", "2", ...args], {
      env,
      extendEnv: false,
      reject: false,
      stdin: "ignore",
    });

  const unasked = await evaluate();
  expect(unasked.stdout, unasked.stderr).toMatch(/^This spends up to \$2\.00[\s\S]* pays[\s\S]*Nothing was spent/);
  expect([unasked.exitCode, model.requests.length]).toEqual([2, 0]);

  const { stdout, stderr, exitCode } = await evaluate("--yes");
  expect(stdout, stderr).toMatch(/duration: approved, 3 of 4 hidden tests[\s\S]*0 of 1 solved, 1 wrongly approved/);
  expect(stderr).toContain("Cap: $2.00");
  expect(exitCode).toBe(1);
  const [result] = JSON.parse(readFileSync(`${/are in (.+)$/.exec(stdout)[1]}/results.json`, "utf8"));
  expect(result.failed).toEqual(["refuses stray text and the wrong order"]);
  expect(result.costUsd).toBeGreaterThan(0);
});
