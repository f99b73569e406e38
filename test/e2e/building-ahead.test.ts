// A task may begin on a dependency whose checks have not ended.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { edits, mockProject } from "../support/mock.ts";
import { scratch } from "../support/repo.ts";
import { moduleFiles, planOf } from "../support/team.ts";

test("a task that is blocked by a dependency which the checks then refuse goes on from the mended one", async () => {
  const signals = scratch();
  const hold = join(signals, "hold");
  const seen = [];
  let wrongOnce = true;
  const { orchestrator, events } = mockProject({
    files: {
      "plan.md": planOf({ first: [], a: ["first"], b: ["a"] }),
    },
    beforeTests: `while [ -e ${hold} ]; do sleep 0.2; done`,
    config: { sandbox: { allowRead: [signals] } },
    roles: {
      async developer(request) {
        if (request.task === "a" && wrongOnce) {
          wrongOnce = false;
          writeFileSync(hold, "");
          return edits(request, moduleFiles("a", "wrong"));
        }
        if (request.task !== "b") return undefined;
        const isBroken = readFileSync(join(request.cwd, "src/a.js"), "utf8").includes("wrong");
        seen.push({ isBroken, isTold: request.prompt.includes("did not land as it was") });
        if (!isBroken) return undefined;
        rmSync(hold, { force: true });
        await expect.poll(() => events.map(({ type }) => type), { timeout: 120_000 }).toContain("task.returned");
        return edits(request, moduleFiles("b"), { outcome: "blocked", summary: "a is broken.", question: "Mend a?" });
      },
    },
  });
  const { status, state } = await orchestrator.build({ spec: "plan.md" });

  expect(seen).toEqual([
    { isBroken: true, isTold: false },
    { isBroken: false, isTold: true },
  ]);
  expect(status).toBe("approved");
  expect(state.tasks.get("b").attempts).toBe(0);
});
