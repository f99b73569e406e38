import { expect, test } from "vitest";
import { planProblems } from "../../src/core/plan.ts";
import { settlePlan } from "../../src/steps/settle-plan.ts";

const task = (id, covers = [], depends = []) => ({ id, detail: `Build ${id}`, covers, depends });
const criteria = [
  { id: "1", text: "Lists notes", priority: 2 },
  { id: "2", text: "Tags notes", priority: 1, depends: ["1"] },
];
const empty = { context: "", criteria, tasks: [] };

test("a new project gets a foundation that knows the features, and the spec's own order holds", () => {
  const tasks = settlePlan([task("List notes!", ["1"]), task("tags", ["2"])], empty, criteria, "web");
  expect(tasks).toMatchObject([
    { id: "foundation", kind: "foundation", detail: expect.stringMatching(/init\.sh[\s\S]*- Tags notes/) },
    { id: "list-notes", depends: ["foundation"], priority: 2 },
    { id: "tags", depends: ["foundation", "list-notes"], priority: 1 },
  ]);
  expect(planProblems({ tasks, criteria })).toEqual([]);
});

test("a task on which all others depend becomes the foundation", () => {
  const [first, ...rest] = settlePlan([task("setup"), task("all", ["1", "2"], ["setup"])], empty, criteria, "cli");
  expect(first).toMatchObject({ id: "setup", kind: "foundation", detail: expect.not.stringContaining("init.sh") });
  expect(rest).toHaveLength(1);
});

test("a planner that repeats an earlier task does not have it built twice", () => {
  const draft = { ...empty, tasks: [task("list", ["1"])] };
  const tasks = settlePlan([task("list", ["1"]), task("tags", ["1", "2"], ["list"])], draft, criteria.slice(1));
  expect(tasks).toMatchObject([{ id: "tags", covers: ["2"], depends: ["list"] }]);
});

test("a web app of one task needs no foundation, but still a way to start", () => {
  const tasks = settlePlan([task("all", ["1", "2"])], empty, criteria, "web");
  expect(tasks).toMatchObject([{ id: "all", detail: expect.stringContaining("init.sh") }]);
});
