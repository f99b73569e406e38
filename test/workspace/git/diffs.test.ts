import { expect, test } from "vitest";
import { diffs } from "../../../src/workspace/git/diff.ts";
import { openRepo } from "../../../src/workspace/git/repo.ts";
import { commit, git, makeRepo } from "../../support/repo.ts";

test("many ranges read together give what each gives alone", async () => {
  const dir = makeRepo();
  const base = git(dir, "rev-parse", "HEAD");
  const first = commit(dir, { "a.txt": `${base}\nx\r${base}\n`, "package-lock.json": "{}\n", [base]: "\0" });
  const second = commit(dir, { "a.txt": null, ":odd\nname": "no line end" });
  const ranges = [
    { from: base, to: first },
    { from: first, to: first },
    { from: first, to: second },
    { from: second, to: base },
  ];
  const repo = await openRepo(dir);
  const alone = await Promise.all(ranges.map(({ from, to }) => repo.diff(from, to)));

  expect(alone[0]).toContain("[package-lock.json: added, 1 generated lines not shown]");
  expect(await diffs(repo, ranges)).toEqual(alone);
});
