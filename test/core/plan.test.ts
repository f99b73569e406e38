import fc from "fast-check";
import { expect, test } from "vitest";
import { planProblems } from "../../src/core/plan.ts";

const task = (id, depends = [], covers = []) => ({ id, detail: id, depends, covers });
const messages = (tasks, criteria = []) => planProblems({ tasks, criteria }).map(({ message }) => message);

test("names a cycle in order, without the tasks that only lead to it", () => {
  expect(messages([task("x", ["a"]), task("a", ["b"]), task("b", ["a"]), task("s", ["s"])])).toEqual([
    "Dependency cycle: a → b → a",
    "Dependency cycle: s → s",
  ]);
});

test("names repeated ids, unknown dependencies and gaps in coverage", () => {
  const criteria = [
    { id: "left", text: "" },
    { id: "old", text: "", imported: true },
  ];
  expect(messages([task("a", ["ghost"], ["nope"]), task("a")], criteria)).toEqual([
    'The task id "a" is repeated.',
    'The task "a" has an unknown dependency, "ghost".',
    'The task "a" covers an unknown criterion, "nope".',
    'No task covers the criterion "left".',
  ]);
});

test("takes a chain of 20,000, and reports a tangle of that size once", () => {
  const chain = Array.from({ length: 20_000 }, (_, index) =>
    task(`t${index}`, index < 19_999 ? [`t${index + 1}`] : []),
  );
  expect(messages(chain)).toEqual([]);
  for (const link of chain) link.depends.push("t0");
  expect(messages(chain)).toHaveLength(1);
});

test("finds a cycle exactly when the tasks cannot be put in order", () => {
  const graphs = fc.array(fc.array(fc.nat(5), { maxLength: 2 }), { minLength: 6, maxLength: 6 });
  const property = fc.property(graphs, (edges) => {
    const placed = new Set();
    for (const _ of edges)
      for (const [id, needs] of edges.entries()) if (needs.every((n) => placed.has(n))) placed.add(id);
    const found = messages(edges.map((needs, id) => task(String(id), needs.map(String))));
    expect(found.length === 0).toBe(placed.size === 6);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
