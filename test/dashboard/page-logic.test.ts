import fc from "fast-check";
import { expect, test } from "vitest";
// With no extension, these are the sources: the page is bundled, so the test build does not hold its modules.
import { tokensByLine } from "../../src/dashboard/page/evidence/highlight";
import { parsePatch } from "../../src/dashboard/page/evidence/patch";
import { layOut } from "../../src/dashboard/page/overview/layout";
import { openRepo } from "../../src/workspace/git/repo.ts";
import { commit, git, makeRepo } from "../support/repo.ts";

const textOf = (tokens) => tokens.map(({ text }) => text).join("");

test("every task has a cell of its own, to the right of all that it depends on", () => {
  const graphs = fc
    .array(fc.array(fc.nat(), { maxLength: 3 }), { maxLength: 40 })
    .map((all) =>
      all.map((picks, n) => ({ id: `t${n}`, depends: n === 0 ? [] : picks.map((pick) => `t${pick % n}`) })),
    );
  const property = fc.property(graphs, fc.integer({ min: 1, max: 6 }), (tasks, fit) => {
    const cells = layOut(tasks.toReversed(), fit);
    expect(new Set([...cells.values()].map(({ column, row }) => `${column},${row}`)).size).toBe(tasks.length);
    for (const { id, depends } of tasks)
      for (const other of depends) expect(cells.get(id).column).toBeGreaterThan(cells.get(other).column);
  });
  fc.assert(property, { seed: 1 });
});

test("highlighting keeps every character of every line, and shows those that would hide code", () => {
  const line = fc
    .array(fc.constantFrom("/*", "*/", "`", '"', "<b>", "&amp;", "const ", "${", "}", "#", "é", "\t"))
    .map((parts) => parts.join(""));
  const property = fc.property(
    fc.array(line, { minLength: 1 }),
    fc.constantFrom("a.ts", "a.py", "a.html", "a.md", "a"),
    (given, path) => {
      expect(tokensByLine(given, path).map(textOf)).toEqual(given);
    },
  );
  fc.assert(property, { seed: 1 });
  expect(textOf(tokensByLine(["a\u202eb"], "a.js")[0])).toBe("a‹U+202E›b");
});

test("git's own patch is read into files with true line numbers", async () => {
  const numbered = Array.from({ length: 20 }, (_, n) => `line ${n + 1}\n`).join("");
  const dir = makeRepo({ "a b.txt": numbered, "gone.js": "old\n" });
  const from = git(dir, "rev-parse", "HEAD");
  const to = commit(dir, {
    "a b.txt": numbered.replace("line 10\n", "diff --git a/x b/x\n[bracket]\n"),
    "gone.js": null,
    "image.png": "\0\x01",
    "package-lock.json": "{}\n",
    "é.js": "const x = 1;",
  });
  const files = parsePatch(await (await openRepo(dir)).diff(from, to));
  expect(files.map(({ path, added, removed }) => [path, added, removed])).toEqual([
    ["a b.txt", 2, 1],
    ["gone.js", 0, 1],
    ["image.png", 0, 0],
    ["package-lock.json", 0, 0],
    ["é.js", 1, 0],
  ]);
  const rows = files[0].lines().map(({ kind, before, after, tokens }) => [kind, before, after, textOf(tokens)]);
  expect(rows.slice(3, 8)).toEqual([
    ["same", 9, 9, "line 9"],
    ["removed", 10, undefined, "line 10"],
    ["added", undefined, 10, "diff --git a/x b/x"],
    ["added", undefined, 11, "[bracket]"],
    ["same", 11, 12, "line 11"],
  ]);
  expect(textOf(files[2].lines()[0].tokens)).toContain("Binary files");
  expect(textOf(files[3].lines()[0].tokens)).toContain("generated lines not shown");
});
