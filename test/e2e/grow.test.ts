import { expect, test } from "vitest";
import { mockProject } from "../support/mock.ts";
import { writeFiles } from "../support/repo.ts";
import { featuresIn, notesIn, oneTaskPlanner, proseSpec, titlesOf, xmlSpec } from "../support/specs.ts";
import { criteriaIn, planOf } from "../support/team.ts";

const planned = (calls) => calls("planner").map(({ prompt }) => criteriaIn(prompt).length);

test("--new-spec adds only what is new, on an open run and after close, however often it is given", async () => {
  const { dir, orchestrator, calls } = mockProject({
    files: {
      "app_spec.txt": xmlSpec(["add"]),
      "prompts/more.txt": xmlSpec(["ADD", "subtract"]),
      "last.md": proseSpec(["Means"]),
    },
    roles: { planner: oneTaskPlanner() },
  });
  const { run } = await orchestrator.build({});
  for (const _ of [1, 2])
    expect(await orchestrator.build({ newSpec: "more.txt" })).toMatchObject({ run, status: "approved" });
  await orchestrator.close();
  expect(titlesOf(featuresIn(dir))).toEqual(["add", "subtract"]);

  for (const newSpec of ["more.txt", "last.md", "last.md"]) {
    expect((await orchestrator.build({ newSpec })).status).toBe("approved");
    await orchestrator.close();
  }
  expect(titlesOf(featuresIn(dir))).toEqual(["add", "subtract", "It works."]);
  expect(featuresIn(dir).every(({ passes }) => passes)).toBe(true);
  expect([planned(calls), calls("product").length, calls("developer").length]).toEqual([[1, 1, 1], 1, 3]);
});

test("a changed spec is said, and --force-spec takes it in and keeps finished work", async () => {
  const { dir, orchestrator, events, calls } = mockProject({ files: { "spec.txt": xmlSpec(["add", "subtract"]) } });
  await orchestrator.build({ spec: "spec.txt" }, { maxSessions: 1 });
  writeFiles(dir, { "spec.txt": xmlSpec(["add", "multiply"]) });

  await orchestrator.build({ spec: "spec.txt" }, { maxSessions: 0 });
  expect(notesIn(events)).toContain("spec.txt has changed since this run read it");
  expect(planned(calls)).toEqual([2]);

  const forced = await orchestrator.build({ spec: "spec.txt", forceSpec: true });
  expect(forced.status, forced.reasons.join()).toBe("approved");
  await orchestrator.close();
  expect(titlesOf(featuresIn(dir))).toEqual(["add", "multiply"]);
  expect(calls("developer")).toHaveLength(2);

  writeFiles(dir, { "spec.txt": xmlSpec(["add", "multiply", "divide"]) });
  await orchestrator.build({ spec: "spec.txt" });
  expect(notesIn(events)).toContain("spec.txt has changed since it was built");
  await orchestrator.build({ spec: "spec.txt", forceSpec: true }, { yes: false });
  expect(planned(calls)).toEqual([2, 1, 1]);
});

test("revise adds work to a paused, a rejected and an approved run", async () => {
  let blocks = true;
  const finding = { severity: "high", title: "It leaks", detail: "Mend it." };
  const { orchestrator, calls } = mockProject({
    files: { "plan.md": planOf({ a: [], b: ["a"] }) },
    roles: { reviewer: () => (blocks ? { findings: [finding] } : undefined) },
  });
  expect((await orchestrator.build({ spec: "plan.md" }, { maxSessions: 1, maxRounds: 1 })).status).toBe("paused");
  expect((await orchestrator.revise("Add first")).status).toBe("rejected");

  blocks = false;
  const mended = await orchestrator.revise("Add second");
  expect(mended.status, mended.reasons.join()).toBe("approved");
  const last = await orchestrator.revise("Add third");
  expect(last.status).toBe("approved");
  expect(
    calls("developer")
      .map(({ task }) => task)
      .sort(),
  ).toEqual(["a", "add-first", "add-second", "add-third", "b"]);
});

test("an edited plan is taken up with no flag, and so is undoing the edit", async () => {
  const { dir, orchestrator } = mockProject();
  for (const id of ["a", "b", "a"]) {
    writeFiles(dir, { "plan.md": planOf({ [id]: [] }) });
    const { state } = await orchestrator.build({ spec: "plan.md" }, { yes: false });
    expect(state.intakes.flatMap(({ tasks }) => tasks.map((task) => task.id))).toEqual([id]);
  }
});

test("until the plan is approved, another --features expands the prose again, and the same one does not", async () => {
  const criteria = ["a", "b", "c"].map((id) => ({ id, text: `It does ${id}` }));
  const { orchestrator, calls } = mockProject({
    files: { "spec.md": proseSpec(["Means"]) },
    roles: { product: () => ({ size: "small", questions: [], criteria }) },
  });
  for (const features of [3, 3, 2]) await orchestrator.build({ spec: "spec.md", features }, { yes: false });
  expect(planned(calls)).toEqual([3, 2]);
});

test("a further backlog joins the project's feature list, without what that has", async () => {
  const { orchestrator, calls } = mockProject({
    files: {
      "feature_list.json": JSON.stringify([{ description: "Add two whole numbers", passes: true }]),
      "more.md": "- [ ] Add two whole numbers.\n- [ ] Halve an even number\n",
    },
  });
  const { state } = await orchestrator.build({ newSpec: "more.md" }, { yes: false });
  expect([state.source.backlog.path, planned(calls)]).toEqual(["feature_list.json", [1]]);
});

test("a built spec's changes join the open run that adds other features, so that one close takes both", async () => {
  const { dir, orchestrator } = mockProject({
    files: { "spec.txt": xmlSpec(["add"]), "more.txt": xmlSpec(["negate"]) },
    roles: { planner: oneTaskPlanner() },
  });
  await orchestrator.build({ spec: "spec.txt" });
  await orchestrator.close();
  const { run } = await orchestrator.build({ newSpec: "more.txt" }, { yes: false });
  writeFiles(dir, { "spec.txt": xmlSpec(["add", "divide"]) });

  const forced = await orchestrator.build({ spec: "spec.txt", forceSpec: true });
  expect(forced, forced.reasons.join()).toMatchObject({ run, status: "approved" });
  await orchestrator.close();
  expect(titlesOf(featuresIn(dir))).toEqual(["add", "negate", "divide"]);
});
