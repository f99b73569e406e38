import fc from "fast-check";
import { expect, test } from "vitest";
import { UsageError } from "../../src/core/errors.ts";
import { parseRoadmap, renderRoadmap } from "../../src/sources/roadmap.ts";
import { ROADMAP } from "./support.ts";

const read = (text) => parseRoadmap(Buffer.from(text), "roadmap.md");

test("a roadmap in prose needs no frontmatter, and one command needs no list", () => {
  expect(read("# Roadmap: shop\n\n---\n\n- [x] Cart\n- [ ] Pay\n  by card\n\n---\n")).toMatchObject({
    title: "Roadmap: shop",
    validate: [],
  });
  expect(read("\uFEFF---\r\nValidate: npm test\r\n---\r\n# Aims\r\n").validate).toEqual(["npm test"]);
  expect(read("---\nvalidate:\n  -\u00A0npm\u00A0test\n---\n").validate).toEqual(["npm test"]);
});

test.each([
  ["---\nvalidate:\n  - grep name: a.yml\n---\n", /:2: Validate command 1 is not text/],
  ["---\nvalidate: [a\n---\n", /not valid YAML/],
  ["---\ngoal: launch\nvalidate: npm test\n\n# Aims\n", /:3: `validate` belongs in YAML frontmatter/],
  [" \n", /empty/],
  ["a".repeat(100_001), /at most 100,000/],
])("commands are never dropped in silence: %#", (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test("the commands that a model gives are those that are read back", () => {
  const command = fc.array(fc.constantFrom("a", ": ", "#", '"', "'", "\n", "---", "- [ ] ", " ", "$(b)"), {
    minLength: 1,
  });
  const commands = fc.array(command.map((parts) => parts.join("").trim()).filter(Boolean), { maxLength: 6 });
  fc.assert(
    fc.property(commands, fc.string(), (validate, target) => {
      expect(read(renderRoadmap({ ...ROADMAP, validate, target })).validate).toEqual(validate);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("any bytes give a roadmap or a clear error", () => {
  fc.assert(
    fc.property(
      fc.oneof(
        fc.uint8Array(),
        fc.string().map((text) => Buffer.from(`---\nvalidate: ${text}\n---`)),
      ),
      (bytes) => {
        try {
          expect(parseRoadmap(bytes, "roadmap.md").validate).toBeInstanceOf(Array);
        } catch (error) {
          expect(error).toBeInstanceOf(UsageError);
        }
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});
