import fc from "fast-check";
import { expect, test } from "vitest";
import { parsePlan, renderPlan } from "../../src/sources/plan-file.ts";
import { read } from "./examples.ts";

const PLAN = {
  context: "Use the existing router.",
  criteria: [{ id: "C1", text: "GET /health answers 200", steps: ["Start the app", "Request /health"], priority: 1 }],
  tasks: [
    { id: "route", detail: "Add the route.", depends: [], covers: ["C1"], paths: ["src/app.js"] },
    { id: "docs", detail: "Describe it.", depends: ["route"], covers: ["C1"], kind: "docs" },
  ],
};
const TEXT = `---
name: Health check
approved: false
---

## Context

Use the existing router.

## Tasks

### [ ] route

Add the route.

**Paths**: \`src/app.js\`

**Done**:

- GET /health answers 200 [id: C1] [priority: 1]
  1. Start the app
  2. Request /health

---

### [ ] docs [depends: route] [kind: docs]

Describe it.

**Done**:

- [see: C1]
`;

test("writes a plan that a person can read", () => {
  expect(renderPlan(PLAN, { title: "Health check", approved: false })).toBe(TEXT);
});

test("takes a person's edits", () => {
  const edited = `${TEXT.replace("false", "true")}- The README names it\n\n### [ ] log\n\nLog each call.\n`;
  const { plan, approved, problems } = parsePlan(edited);
  expect([approved, problems]).toEqual([true, []]);
  expect(plan.tasks.map(({ covers }) => covers)).toEqual([["C1"], ["C1", "docs#1"], ["log#1"]]);
});

test("a plan without tasks, or with a mistyped kind, is an error", () => {
  expect(parsePlan("Just words").problems).toMatchObject([{ severity: "error" }]);
  expect(parsePlan(TEXT.replace("kind: docs", "kind: dcos")).problems).toMatchObject([{ severity: "error", line: 26 }]);
});

const PIECES = [
  ...[
    "\n",
    "\n",
    "\n\n",
    " ",
    "  ",
    "\t",
    "\u00A0",
    "\u2028",
    "word",
    "登录",
    "é",
    "%20",
    ",",
    "`",
    "]",
    "[x] ",
    "> ",
    "- ",
    "1. ",
    "*",
  ],
  ...[
    "### [ ] task",
    "## Tasks",
    "# Title",
    "- [ ] box",
    "---",
    "===",
    "```",
    "~~~",
    "<!--",
    "-->",
    "<feature_1>",
    '{"a": 1}',
  ],
  ...["**Done**: yes", "Done:", "**Paths**: `a`", "[id: x]", "[depends: y]", "[error: z]", "approved: true"],
];
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((pieces) => pieces.join(""));
const word = text.filter(Boolean);
const some = (item) => fc.array(item, { minLength: 1, maxLength: 3 });
const ids = fc.uniqueArray(fc.oneof(fc.stringMatching(/^[A-Za-z][\w-]{0,5}$/), word), { minLength: 1, maxLength: 4 });
const yes = fc.constant(true);
const count = fc.integer({ min: 1, max: 9 });
const optional = (required, fields) =>
  fc.record({ ...required, ...fields }, { requiredKeys: Object.keys(required), noNullPrototype: true });

const plans = fc.tuple(ids, ids).chain(([taskIds, named]) => {
  const criterionIds = [...new Set([...named, `${taskIds[0]}#1`])];
  const criterion = (id, index) =>
    optional(
      { id: fc.constant(id), text },
      {
        steps: some(text),
        priority: count,
        category: word,
        imported: yes,
        timeoutMinutes: count,
        ...(index && { depends: fc.constant([criterionIds[0]]) }),
      },
    );
  const task = (id, index) =>
    optional(
      {
        id: fc.constant(id),
        detail: text,
        depends: fc.subarray(taskIds.slice(0, index)),
        covers: fc.shuffledSubarray(criterionIds),
      },
      {
        kind: fc.constantFrom("test", "fix"),
        paths: some(word),
        priority: count,
        imported: yes,
        attempts: count,
        failed: yes,
        timeoutMinutes: count,
      },
    );
  return optional(
    { context: text, criteria: fc.tuple(...criterionIds.map(criterion)), tasks: fc.tuple(...taskIds.map(task)) },
    {},
  );
});

test("any plan reads back as it was written, also as a source", () => {
  const property = fc.property(plans, text, fc.boolean(), (plan, title, approved) => {
    const written = renderPlan(plan, { title, approved });
    const parsed = parsePlan(written);
    expect([parsed.plan, parsed.approved]).toEqual([plan, approved]);
    expect(read(written).tasks).toEqual(plan.tasks);
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
});
