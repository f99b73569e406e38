import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { mockProject } from "../support/mock.ts";
import { commit, scratch, writeFiles } from "../support/repo.ts";
import { planOf } from "../support/team.ts";
import { has, own, ROADMAP, roadmapOf, sprints } from "./support.ts";

const advice = { id: "advice", role: "architect", prompt: "How?", file: "notes/advice.md" };

test("the summary is made once, and again when stale; an earlier roadmap is kept; a topic writes only a note", async () => {
  const { dir, orchestrator, calls } = mockProject({ roles: sprints([]) });
  await orchestrator.roadmap();
  writeFiles(dir, { ".slipway/roadmap.md": "# Mine\n" });
  commit(dir, { "src/small.js": "export {};\n" });
  await orchestrator.roadmap();
  expect([calls("researcher").length, own(dir, "roadmap.1.md")]).toEqual([1, "# Mine\n"]);
  commit(dir, { "README.md": "Now a bank.\n" });
  await orchestrator.roadmap();
  expect(calls("researcher")).toHaveLength(2);

  await expect(orchestrator.roadmap({ once: true })).rejects.toThrow("written for this commit");
  await orchestrator.roadmap({ topic: "Which store?" });
  expect(own(dir, "research/which-store.md")).toBe("# Which store?\n\nA small shop.\n");
  expect(calls("roadmap")).toHaveLength(3);
});

test("a roadmap whose command publishes is sent back, and a run of errands that fails ends", async () => {
  const roadmap = () => ({ ...ROADMAP, validate: ["twine upload dist/*"] });
  const { orchestrator, calls } = mockProject({ config: { maxAttempts: 1 }, roles: sprints([], { roadmap }) });
  expect(await orchestrator.plan()).toMatchObject({ status: "failed", ended: "done" });
  expect(calls("roadmap")[1].prompt).toContain("publishes or deploys");
});

test("an errand joins a waiting run, or a live one, and a finished run of errands is not the latest", async () => {
  const developer = async () =>
    void (await orchestrator.steer({ kind: "errands", errands: [{ ...advice, id: "live" }] }));
  const { dir, orchestrator, calls } = mockProject({
    files: { ".dev/sprint.md": planOf({ a: [] }) },
    roles: { developer },
  });
  const { run } = await orchestrator.sprint({}, { yes: false });
  const instructions = [{ kind: "errands", errands: [advice] }];
  expect((await orchestrator.resume({ instructions, only: "errands" })).status).toBe("paused");
  expect([own(dir, advice.file), calls().length]).toEqual(["Keep it simple.\n", 1]);

  await orchestrator.approve();
  expect((await orchestrator.sprint({}, { yes: false })).status).toBe("approved");
  expect(calls("architect")).toHaveLength(2);
  await orchestrator.errands({ title: "Advice", errands: [advice] });
  expect(await orchestrator.close()).toMatchObject({ run, closed: true });
  await orchestrator.errands({ title: "Advice", errands: [advice] });
  expect((await orchestrator.status()).run).toBe(run);
});

test("an errand cannot use a role that edits, or write outside .slipway", async () => {
  const { dir, orchestrator } = mockProject();
  const run = (change) => orchestrator.errands({ title: "Advice", errands: [{ ...advice, ...change }] });
  await expect(run({ role: "developer" })).rejects.toThrow("No role named developer gives advice");
  await expect(run({ file: "../README.md" })).rejects.toThrow("under .slipway/");
  const outside = scratch();
  mkdirSync(join(dir, ".slipway"), { recursive: true });
  symlinkSync(outside, join(dir, ".slipway", "notes"));
  expect((await run()).reasons[0]).toContain("link out of the project");
  expect(readdirSync(outside)).toEqual([]);
});

test("plan revises once for the judge, costs nothing again, and plans anew for a changed roadmap", async () => {
  const judge = () => ({ ready: false, feedback: "Too thin." });
  const { dir, orchestrator, calls } = mockProject({
    files: { ".dev/roadmap.md": roadmapOf(has("cart")) },
    roles: sprints(["a", "b", "c", "d"], { judge }),
  });
  const { run } = await orchestrator.plan();
  await orchestrator.plan();
  expect(calls().map(({ role }) => role)).toEqual(["product", "planner", "critic", "judge", "planner", "judge"]);
  writeFiles(dir, { ".dev/roadmap.md": "# New aims\n" });
  expect(await orchestrator.plan()).toMatchObject({ run, status: "paused" });
  expect(own(dir, `runs/${run}/plan.1.md`)).toContain("Add b");
  expect(own(dir, `runs/${run}/plan.md`)).toContain("Add d");
});

test("plan --context needs no roadmap, and build with no source plans from the roadmap", async () => {
  const { orchestrator, calls } = mockProject({
    files: { "TODO.md": "- [ ] Add a cart\n" },
    roles: sprints(["a", "cart"]),
  });
  await orchestrator.plan({ spec: "TODO.md" });
  expect(calls().map(({ role }) => role)).toEqual(["planner", "critic", "judge"]);
  await orchestrator.discard();
  await expect(orchestrator.build({})).rejects.toThrow("nothing to build from");
  expect(await orchestrator.build({ orRoadmap: true })).toMatchObject({ status: "approved", tasks: [{ id: "cart" }] });
});

test("sprint --resume reopens a task that its file marks as failed", async () => {
  const file = "---\napproved: true\n---\n\n### [ ] a [attempts: 3] [status: failed]\n\nAdd the a module.\n";
  const { orchestrator } = mockProject({ files: { ".dev/sprint.md": file } });
  expect((await orchestrator.sprint({ retry: true }, { yes: false })).status).toBe("approved");
});

test("a roadmap that is made on the way counts towards the cap, and calls no specialist", async () => {
  const usage = { inputTokens: 1, outputTokens: 1, cacheReadTokens: 0, cacheWriteTokens: 0, calls: 1, costUsd: 2 };
  const paid = (output) => (request) => {
    request.onEvent({ type: "usage", usage });
    return output;
  };
  const roles = sprints(["cart"], { researcher: paid({ advice: "A shop." }), roadmap: paid(ROADMAP), product: paid() });
  const { orchestrator, calls } = mockProject({ roles });
  const capped = await orchestrator.plan({}, { budgetUsd: 5, specialists: ["tester"], manual: true });
  expect(capped.reasons).toEqual(["The run has spent $6.00 with its roadmap, and its cap is $5.00."]);
  expect((await orchestrator.resume()).reasons).toEqual(capped.reasons);
  expect(calls().map(({ role }) => role)).toEqual(["researcher", "roadmap", "product"]);
});
