import { existsSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { mergeJson } from "../../../src/workspace/git/manifests/json.ts";
import { openRepo } from "../../../src/workspace/git/repo.ts";
import { commit, git, makeRepo } from "../../support/repo.ts";

async function apply(start, landed, yours, configure = (_dir) => {}) {
  const dir = makeRepo(start);
  const base = git(dir, "rev-parse", "HEAD");
  const work = commit(dir, yours);
  git(dir, "checkout", "-q", base);
  // Unrelated to the base, which only an explicit base can merge.
  const onto = git(dir, "commit-tree", "-m", "Landed", `${commit(dir, landed)}^{tree}`);
  configure(dir);
  const repo = await openRepo(dir);
  const result = await repo.applyChange({ base, work, onto, message: "Task" });
  expect(git(dir, "rev-parse", `${result.commit}^@`)).toBe(onto);
  return { ...result, dir, repo, onto, read: (path) => repo.readFile(result.commit, path) };
}

test("makes one commit of the change, and follows a rename", async () => {
  const text = "1\n2\n3\n4\n5\n";
  const result = await apply({ old: text }, { old: null, new: text }, { old: `${text}6\n` });
  expect(result).toMatchObject({ conflicts: [], changes: [{ path: "new", status: "modified", lines: 1 }] });
});

test("leaves readable markers in a conflict", async () => {
  const start = { a: "base\n", b: "base\n" };
  const { conflicts, read, repo, onto, commit } = await apply(
    start,
    { a: "ours\n", b: null },
    { a: "theirs\n", b: "edit\n", "doc.md": "Title\n=======\n" },
  );
  expect(conflicts).toEqual(["a", "b"]);
  expect(await read("a")).toMatch(/^<{7} landed\nours\n\|{7}.*\nbase\n={7}\ntheirs\n>{7} yours\n$/);
  expect(await repo.conflictMarkers(onto, commit)).toEqual(["a"]);
});

test("runs none of the user's merge drivers", async () => {
  const driver = (dir) => git(dir, "config", "merge.own.driver", "touch ran");
  const { dir, conflicts } = await apply(
    { ".gitattributes": "* merge=own\n", a: "0\n" },
    { a: "1\n" },
    { a: "2\n" },
    driver,
  );
  expect([conflicts, existsSync(join(dir, "ran"))]).toEqual([["a"], false]);
});

test("merges package.json by key, and keeps the landed lockfile (E4)", async () => {
  const files = (data, lock) => ({
    "package.json": `${JSON.stringify({ name: "x", ...data }, null, "\t")}\n`.replaceAll("\n", "\r\n"),
    "package-lock.json": lock,
  });
  const result = await apply(
    files({ scripts: { old: "1" } }, "base"),
    files({ scripts: { old: "1", a: "1" }, dependencies: { zod: "1" } }, "landed"),
    files({ scripts: { b: "1" }, dependencies: { ms: "1" } }, "yours"),
  );
  expect(result).toMatchObject({ conflicts: [], staleLockfiles: ["package-lock.json"] });
  expect(await result.read("package-lock.json")).toBe("landed");
  const expected = files({ scripts: { a: "1", b: "1" }, dependencies: { ms: "1", zod: "1" } }, "");
  expect(await result.read("package.json")).toBe(expected["package.json"]);
});

const python = (...names) =>
  `[project]\ndependencies = [${names.map((name) => `\n    "${name}",`).join("")}${names.length ? "\n" : ""}]\n`;
const go = (...names) => `module x\n\nrequire (\n${names.map((name) => `\t${name}\n`).join("")})\n`;
const cargo = (...lines) => `[dependencies]\n${lines.join("\n")}\n`;

test.each([
  ["requirements.txt", "a==1\n", "a==2\nb\n", "a==1\nc\n", "a==2\nb\nc\n"],
  ["requirements.txt", "a\n", "a\nB_c==1\n", "a\nb-c==2\n", undefined],
  [".gitignore", "a", "a\nb\n", "a\nc", "a\nb\nc\n"],
  ["pyproject.toml", python(), python("a>=1"), python("b>=1"), python("a>=1", "b>=1")],
  ["pyproject.toml", python("x"), python("x", "a>=1"), python("x", "a>=2"), undefined],
  [
    "Cargo.toml",
    cargo('a = "1"'),
    cargo('a = "1"', 'b = "1"'),
    cargo('a = "1"', 'c = "1"'),
    cargo('a = "1"', 'b = "1"', 'c = "1"'),
  ],
  ["Cargo.toml", cargo('a = "1"'), cargo('a = "1"', "[features]", "f = []"), cargo('a = "1"', 'c = "1"'), undefined],
  ["go.mod", go("a v1"), go("a v1", "b v1"), go("a v1", "c v1"), go("a v1", "b v1", "c v1")],
  ["go.mod", go("a v1"), go("a v2"), go("a v3"), undefined],
  ["package.json", '{"main":"a"}', '{"main":"b"}', '{"main":"c"}', undefined],
  ["package.json", "{}", '{"main":"b"}', '{"type":', undefined],
])("merges %s only where both sides' meaning survives (%#)", async (path, base, ours, theirs, merged) => {
  const { conflicts, read } = await apply({ [path]: base }, { [path]: ours }, { [path]: theirs });
  expect(conflicts).toEqual(merged ? [] : [path]);
  if (merged) expect(await read(path)).toBe(merged);
});

test("edits to different keys of package.json all survive", () => {
  const table = fc.dictionary(fc.constantFrom("a", "b", "c", "d"), fc.string(), { noNullPrototype: true });
  const side = (prefix, values) =>
    Object.fromEntries(Object.entries(values).map(([key, value]) => [key + prefix, value]));
  fc.assert(
    fc.property(table, table, table, table, fc.constantFrom(0, 2, 4), (left, right, newLeft, newRight, indent) => {
      const text = (l, r) => JSON.stringify({ scripts: { ...side("L", l), ...side("R", r) } }, null, indent);
      const merged = mergeJson({
        base: text(left, right),
        ours: text(newLeft, right),
        theirs: text(left, newRight),
        marked: "",
      });
      expect(JSON.parse(merged)).toEqual(JSON.parse(text(newLeft, newRight)));
    }),
    { seed: 1, numRuns: 300 },
  );
});
