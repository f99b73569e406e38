import { expect, test } from "vitest";
import { findCause } from "../../src/steps/survey/bisect.ts";
import { openRepo } from "../../src/workspace/git/repo.ts";
import { commit, git, makeRepo } from "../support/repo.ts";

test("the first failing commit is found wherever it is, and only if one before it passed", async () => {
  const dir = makeRepo();
  const line = Array.from({ length: 12 }, (_, n) => commit(dir, {}, `Change ${n}`));
  const repo = await openRepo(dir);
  const causeIn = async (history, floor) => {
    const tried = new Set();
    const probe = async (at) => tried.add(at) && ({ p: "passes", f: "fails" }[history[line.indexOf(at)]] ?? "unknown");
    const cause = await findCause(repo, line[11], probe, floor);
    expect(tried.size).toBeLessThan(10);
    return cause?.subject;
  };

  for (const first of [1, 2, 6, 10, 11])
    expect(await causeIn("p".repeat(first).padEnd(12, "f"))).toBe(`Change ${first}`);
  expect(await causeIn("?????fffffff")).toBeUndefined();
  expect(await causeIn("pppp??ffffff")).toBe("Change 4");
  expect(await causeIn("ffffffppffff", line[6])).toBe("Change 8");
  expect(await causeIn("ffffffffffff", line[11])).toBeUndefined();
});

test("a fault that came in by a merge is traced to the commit on its branch", async () => {
  const dir = makeRepo();
  git(dir, "switch", "-qc", "side");
  commit(dir, { sound: "" });
  const culprit = commit(dir, { fault: "" }, "Break it");
  commit(dir, { later: "" });
  git(dir, "switch", "-q", "main");
  git(dir, "merge", "-q", "--no-ff", "-m", "Merge side", "side");
  const repo = await openRepo(dir);
  const probe = async (at) => ((await repo.listFiles(at)).includes("fault") ? "fails" : "passes");

  expect(await findCause(repo, commit(dir, {}), probe)).toEqual({
    commit: culprit,
    author: "Test",
    subject: "Break it",
  });
});
