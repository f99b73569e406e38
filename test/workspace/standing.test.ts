import { expect, test } from "vitest";
import { openRepo } from "../../src/workspace/git/repo.ts";
import { shippable } from "../../src/workspace/standing.ts";
import { makeRun } from "../cli/view/runs.ts";
import { makeRepo } from "../support/repo.ts";

test.each([
  [{ type: "run.paused", reasons: [], next: "slipway resume --budget 50" }, "slipway resume --budget 50"],
  [{ type: "run.finished", status: "failed", reasons: [] }, "slipway resume --retry"],
])("a refused close names the command that would move the run on: %j", async (ending, next) => {
  const run = makeRun({ cart: [] });
  run.record(ending);
  const repo = await openRepo(makeRepo({ "a.txt": "a" }));
  expect(await shippable(repo, run.state, false)).toMatchObject({ next });
});
