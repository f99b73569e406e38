import fc from "fast-check";
import { expect, test } from "vitest";
import { parseStory, renderStory, storyPath } from "../../../src/checks/stories/files.ts";
import { STORY_ACTIONS } from "../../../src/core/evidence.ts";

const text = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.string({ unit: fc.constantFrom(..." \n\r\t#:-'\"a"), size: "medium" }),
  fc.constantFrom("200", "true", "null", "", "1.50"),
);
const name = fc.string({ minLength: 1 });

test("any story reads back as it was written", () => {
  const step = fc.record(
    { action: fc.constantFrom(...STORY_ACTIONS), target: text, value: text },
    { requiredKeys: ["action"] },
  );
  const story = fc.record({ id: name, criterion: name, title: text, steps: fc.array(step), paths: fc.array(text) });
  fc.assert(
    fc.property(story, (one) => void expect(parseStory(renderStory(one), "a.story")).toEqual(one)),
    { seed: 1, numRuns: 200 },
  );
});

test("ids become safe paths that never collide", () => {
  expect(storyPath("login/f-12")).toBe(".slipway/stories/login/f-12.story");
  const id = fc.string({ unit: fc.constantFrom(..."aA#-/._ 日"), maxLength: 5 });
  fc.assert(
    fc.property(fc.uniqueArray(id, { minLength: 50, maxLength: 100 }), (ids) => {
      const paths = [...ids, "x".repeat(500)].map((one) => storyPath(`run/${one}`));
      expect(new Set(paths.map((path) => path.toLowerCase())).size).toBe(paths.length);
      for (const path of paths) expect(path).toMatch(/^\.slipway\/stories\/run\/\w[\w.-]{0,80}\.story$/);
    }),
    { seed: 1, numRuns: 20 },
  );
});

const FILE = "format: 1\nid: run/a\ncriterion: a\ntitle: A\nsteps:\n  - action: expectText\n    value: 1.50\n";

test("a hand-written file may have a BOM, CRLF and bare numbers", () => {
  const { steps } = parseStory(`\uFEFF${FILE.replaceAll("\n", "\r\n")}`, "a.story");
  expect(steps).toEqual([{ action: "expectText", value: "1.50" }]);
});

test.each([
  [FILE.replace("expectText", "expect"), /^a\.story:6: action/],
  [FILE.replace("value", "vaule"), /^a\.story:7: .*vaule/],
  [FILE.replace("format: 1", "format: 2"), /^a\.story:1: .*newer Slipway/],
  [FILE.replace("title: A", "title: A: B"), /^a\.story:4: /],
  ["", /^a\.story:1: /],
])("a mistake is named with its line: %#", (file, message) => {
  expect(() => parseStory(file, "a.story")).toThrow(message);
});
