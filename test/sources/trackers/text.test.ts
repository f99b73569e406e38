import fc from "fast-check";
import { expect, test } from "vitest";
import { backlogOf } from "../../../src/sources/trackers/backlog.ts";
import { describeIssue, harmless, inert, readIssue, visible } from "../../../src/sources/trackers/text.ts";

const PIECES = [
  "@",
  "owner",
  "#",
  "12",
  "fixes",
  "Closed",
  "resolves:",
  " ",
  "\n",
  "acme/shop",
  "GH-",
  "ENG-",
  "https:",
  "//",
  "linear",
  ".app",
  "&",
  "commat;",
];
const hostile = fc.array(fc.constantFrom(...PIECES), { maxLength: 12 }).map((pieces) => pieces.join(""));
const check = (property) => fc.assert(property, { seed: 9, numRuns: 3000 });

test("posted text mentions nobody and refers to nothing, and reads back as it was", () => {
  check(
    fc.property(hostile, (text) => {
      expect(inert(text)).not.toMatch(/@\w|#\d|\bGH-\d|:\/\/|linear\.app|&\w+;/);
      expect(visible(inert(text))).toBe(text.trim());
    }),
  );
});

test("a commit message closes nothing, and hides nothing", () => {
  const message = (text) => harmless(text, { links: new Map([["id", { name: "ENG-1" }]]) });
  const acting = /\b(fixes|closed|resolves):?\s+(acme\/shop#|#|GH-|ENG-)\d|(^|\s)@[\w.-]+(\s|$)|\u2060/i;
  check(fc.property(hostile, (text) => !acting.test(message(text).replace(/@[.-]/g, ""))));
  expect(message("Resolves https://github.com/acme/shop/issues/3, fixes eng-2 for @owner")).toBe(
    "Resolves issue https://github.com/acme/shop/issues/3, fixes issue eng-2 for (at)owner",
  );
  const plain = "Fix UTF-8 in @types/node for me@example.com";
  expect(message(plain)).toBe(plain);
});

test("a comment that begins within a line is hidden too, however long", () => {
  expect(visible(`Add it. <!-- one\n${"two ".repeat(1000)}-->Now.`)).toBe("Add it. Now.");
  expect(visible("Type <!-- to begin.\n\nAnd --> to end.")).toBe("Type <!-- to begin.\n\nAnd --> to end.");
});

test("an issue gives back the criterion that it was made from", () => {
  const criterion = { text: "Cart: ask @owner about #3", steps: ["Open https://example.com", "Pay"] };
  expect(readIssue("Cart", describeIssue(criterion))).toEqual(criterion);
  expect(
    readIssue("Cart", "Holds items.\r\n<!-- a\r\nb -->\r\n### Acceptance criteria\n- [ ] One\n### Notes\nLater."),
  ).toEqual({
    text: "Cart\n\nHolds items.\n\n### Notes\nLater.",
    steps: ["One"],
  });
});

test("issues that block each other in a circle can all be built", () => {
  const issue = (id, blocker) => [
    id,
    { id, key: id, name: id, text: id, status: "todo", blockers: [{ id: blocker, open: true }] },
  ];
  const { work, notes } = backlogOf(new Map([issue("a", "b"), issue("b", "a"), issue("c", "b")]));
  expect(work.tasks.map(({ depends }) => depends)).toEqual([[], ["a"], ["b"]]);
  expect(notes).toEqual([expect.stringContaining("circle")]);
});
