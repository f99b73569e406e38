import { expect, test } from "vitest";
import { mockProject } from "../support/mock.ts";
import { approval } from "../support/team.ts";

const product = (size, more) => () => ({ ...approval("product"), size, ...more });
const roles = (calls) =>
  calls()
    .map(({ role }) => role)
    .join(" ");

test.each([
  ["micro", {}, "product"],
  ["small", {}, "product spec-reviewer planner"],
  ["medium", {}, "product spec-reviewer planner critic judge"],
  ["large", {}, "product spec-reviewer architect planner critic judge"],
  ["micro", { full: true }, "product spec-reviewer architect planner critic judge"],
  ["large", { size: "micro" }, "product"],
])("a %s request, given %o, is planned by: %s", async (size, flags, expected) => {
  const { orchestrator, calls } = mockProject({ roles: { product: product(size) }, config: { checks: [] } });
  expect(await orchestrator.build({ request: "Add health", ...flags }, { yes: false })).toMatchObject({
    status: "paused",
  });
  expect(roles(calls)).toBe(expected);
});

test("a spec and a plan are each revised once, however hard their reviewers are to please", async () => {
  const complaint = (title) => () => ({ findings: [{ severity: "high", title, detail: "Mend it." }] });
  const { orchestrator, calls, events } = mockProject({
    roles: {
      product: product("medium"),
      "spec-reviewer": complaint("No edge cases"),
      critic: complaint("One task does it all"),
      judge: () => ({ ready: false, feedback: "Split the task." }),
    },
  });
  expect(await orchestrator.build("Add health", { yes: false })).toMatchObject({ status: "paused" });
  expect(roles(calls)).toBe("product spec-reviewer product spec-reviewer planner critic judge planner judge");
  expect(calls("product")[1].prompt).toContain("No edge cases");
  expect(calls("planner")[1].prompt).toMatch(/Split the task[\s\S]*One task does it all/);
  expect(events).toContainEqual(expect.objectContaining({ text: "The judge is not satisfied: Split the task." }));
});

test("a person answers the questions, asks for another plan, approves it and answers a developer", async () => {
  const words = [{ feedback: "Name it better." }, true];
  const person = {
    answer: async (questions) => questions.map(() => ""),
    approve: async () => words.shift(),
    answerTask: async (_, question) => `SQLite, since you ask: ${question}`,
  };
  const { orchestrator, calls } = mockProject({
    person,
    roles: {
      product: product("small", { questions: [{ question: "Which path?", default: "/health" }] }),
      developer: ({ prompt }) =>
        prompt.includes("SQLite") ? undefined : { outcome: "blocked", summary: "Stuck.", question: "Which database?" },
    },
  });
  expect(await orchestrator.build("Add health")).toMatchObject({ status: "approved" });
  expect(calls("product")).toHaveLength(1);
  expect(calls("planner")[1].prompt).toMatch(/Which path\?.*\/health[\s\S]*Name it better/);
  expect(calls("developer")[1].prompt).toContain("SQLite, since you ask: Which database?");
  expect(roles(calls).split(" ").slice(-3).sort()).toEqual(["qa", "reviewer", "security"]);
});
