import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseSource, readSource } from "../../src/sources/read.ts";
import { TEMPLATES, templatePath } from "../../src/sources/templates.ts";
import { scratch } from "../support/repo.ts";
import { BACKLOGS, json, read, SAVED_AS, XML } from "./examples.ts";

describe.each(Object.entries({ ...BACKLOGS, app_spec: XML }))("%s", (format, text) => {
  test("is recognised by its content", () => {
    expect(read(text)).toMatchObject({ format, items: 2, done: format === "app_spec" ? 0 : 1, problems: [] });
  });

  test.each(Object.entries(SAVED_AS))("reads the same with %s", (_, save) => {
    const { context, ...expected } = read(text);
    expect(parseSource(save(text), "source")).toMatchObject(expected);
  });

  test("reads in capitals", () => {
    const capitals = text.toUpperCase().replace(/TRUE|FALSE/g, (word) => word.toLowerCase());
    expect(read(capitals)).toMatchObject({ format, items: 2, done: read(text).done, problems: [] });
  });

  test("never throws, wherever it is cut or spoiled", () => {
    const junk = fc.constantFrom("", '"', "<", "```\n", "[", "}", "\n---\n", "null", "</");
    const property = fc.property(fc.nat(text.length), fc.nat(200), junk, (at, length, inserted) => {
      const { problems, criteria, sections } = read(text.slice(0, at) + inserted + text.slice(at + length));
      expect(problems.length + criteria.length + sections.length).toBeGreaterThan(0);
    });
    fc.assert(property, { seed: 1, numRuns: 150 });
  });
});

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");

test.each([
  ["broken JSON", '[\n{"description": "a"}\n{"description": "b"}]', /comma is missing/, 3],
  ["JSON that is no backlog", '["red", "green"]', /no backlog/, 1],
  ["an empty list", '{"features": []}', /list is empty/, 1],
  ["an empty file", " \n", /empty/, undefined],
  ["Latin-1", Buffer.from("- [ ] One\n- [ ] Café", "latin1"), /Save it as UTF-8/, 2],
  ["broken frontmatter", "---\nname: a\napproved: a: b\n---\n### [ ] a\nSay what to do", /not valid YAML/, 3],
  ["an open fence", "### [ ] a\n```\n### [ ] b\n", /never closed/, 2],
  ["XML that is cut off", XML.slice(0, XML.indexOf("</feature_1>")), /cut off/, 7],
  ["a cycle", "\n### [ ] a [depends: b]\nSay a thing\n### [ ] b [depends: a]\nSay a thing", /a → b → a/, 2],
  ["an unknown dependency", "- [ ] Do the first thing [id: a] [depends: z]", /unknown dependency, "z"/, 1],
  ["a repeated id", "### [ ] a\nSay a thing\n### [ ] a\nSay a thing", /"a" is repeated/, 3],
  ["an entry without words", json([{ description: "It says hello" }, { passes: false }]), /nothing testable/, 5],
  ["over 20 MB", Buffer.alloc(20 * 1024 * 1024 + 1, "a"), /20 MB/, undefined],
  ["too many checkboxes", lines(20_001, (n) => `- [ ] Item ${n}`), /20,000 items/, undefined],
  ["too many entries", `[${"{},".repeat(20_001)}]`, /20,000 items/, 1],
  ["too much Markdown", `${"- ".repeat(90)}a\n`.repeat(5600), /2,000,000 pieces/, 5541],
  ["deep JSON", "[".repeat(100_000), /100 levels/, 1],
  ["deep XML", `<project_specification>${"<a>".repeat(100_000)}</a>`, /100 levels/, 1],
  ["deep frontmatter", `---\na: ${"[".repeat(100_000)}\n---\n### [ ] a`, /100 levels/, 2],
  ["deep Markdown", lines(101, (n) => `${"  ".repeat(n)}- item`), /100 levels/, 101],
])("refuses %s with the cause and the line", (_, text, cause, line) => {
  expect(read(text).problems).toEqual([{ severity: "error", message: expect.stringMatching(cause), line }]);
});

test("a missing file or a folder is a problem, not an exception", async () => {
  const dir = scratch();
  expect((await readSource(join(dir, "gone"))).problems[0].message).toMatch(/no such file/);
  expect((await readSource(dir)).problems[0].message).toMatch(/folder/);
});

test.each(TEMPLATES)("the template %s is a clean spec", async (name) => {
  const { items, criteria, problems } = await readSource(templatePath(name));
  expect(problems).toEqual([]);
  expect(items).toBeGreaterThanOrEqual(20);
  expect(criteria.filter(({ priority, category, steps }) => !priority || !category || !(steps?.length >= 2))).toEqual(
    [],
  );
  expect(templatePath(`../${name}`)).toBeUndefined();
});
