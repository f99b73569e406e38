import { expect, test } from "vitest";
import { ProviderError } from "../../src/index.ts";
import { until } from "../support/cli.ts";
import { mockProject } from "../support/mock.ts";
import { writeFiles } from "../support/repo.ts";
import { edit, inTurn, read, rolesOf } from "./support.ts";

const RUN = ".slipway/runs/add-health";

test("step mode takes one stage at a time; --step wins over --auto, and neither is stored", async () => {
  const outOfTurns = ({ onEvent }) => {
    onEvent({ type: "session", id: "qa-1" });
    throw new ProviderError("turns", "No turns are left.");
  };
  const answer = { criteria: [{ id: "AC-1", result: "pass", evidence: "Ran it." }], findings: [] };
  const { orchestrator, calls } = mockProject({ config: { mode: "step" }, roles: { qa: inTurn(outOfTurns, answer) } });
  const first = await orchestrator.build("Add health", { auto: true, step: true });
  expect(first.reasons).toEqual(["Checkpoint: after the spec, and before development."]);
  expect((await orchestrator.resume()).reasons).toEqual(["Checkpoint: after development, and before review."]);
  expect(rolesOf(calls())).toEqual(["product", "developer"]);

  expect(await orchestrator.resume()).toMatchObject({ status: "approved", ended: undefined });
  expect(calls("qa")).toMatchObject([{ maxTurns: 30 }, { resume: "qa-1", prompt: expect.stringMatching(/used up/) }]);
  expect(await orchestrator.revise("Add more", { auto: true })).toMatchObject({ status: "approved" });
  expect(await orchestrator.revise("Add a third")).toMatchObject({ status: "paused" });
});

test("an edited spec, and criteria edited in the plan, are reviewed again; other edits are not", async () => {
  const doubt = { severity: "high", title: "Vague", detail: "Nobody can test it." };
  const { dir, orchestrator, calls } = mockProject({
    roles: { "spec-reviewer": inTurn(undefined, undefined, { findings: [doubt] }) },
  });
  await orchestrator.build({ request: "Add health", size: "small" }, { yes: false });
  edit(dir, `${RUN}/spec.md`, "It works.", "It answers 200.");
  await orchestrator.resume({ yes: false });
  expect(rolesOf(calls())).toEqual(["product", "spec-reviewer", "planner", "spec-reviewer", "planner"]);
  expect(calls("spec-reviewer")[1].prompt).toContain("AC-1: It answers 200.");

  edit(dir, `${RUN}/plan.md`, "The request:", "What was asked:");
  await orchestrator.resume({ yes: false });
  expect(calls()).toHaveLength(5);

  edit(dir, `${RUN}/plan.md`, "It answers 200.", "It is nice.");
  expect(await orchestrator.resume()).toMatchObject({ status: "paused", reasons: [expect.stringMatching(/Vague/)] });
  const built = await orchestrator.resume();
  expect(built.status).toBe("approved");
  expect(built.state.criteria.get("AC-1").criterion.text).toBe("It is nice.");
  expect([calls("product").length, calls("spec-reviewer").length]).toEqual([1, 3]);
});

test("a spec that is edited after approval is more work, reviewed at any size; layout is no edit", async () => {
  const { dir, orchestrator, calls } = mockProject();
  await orchestrator.build("Add health");
  const paid = calls().length;
  edit(dir, `${RUN}/spec.md`, "## Criteria", "\n## Criteria");
  expect([(await orchestrator.resume()).status, calls().length]).toEqual(["approved", paid]);

  edit(dir, `${RUN}/spec.md`, "It works.", "It answers 200.");
  expect((await orchestrator.resume({ yes: false })).reasons).toEqual([expect.stringContaining("The plan waits")]);
  expect(rolesOf(calls().slice(paid))).toEqual(["product", "spec-reviewer"]);
  expect(calls("product")[1].prompt).toMatch(/New or changed\n- It answers 200.\n\n## No longer wanted.*\n- It works./);
});

test("a live run is asked two questions that begin alike, and answers both", async () => {
  const asked = [];
  const ask = async (end) => {
    const question = `What should the page show to a visitor when the database ${end}?`;
    asked.push(await orchestrator.consult({ role: "ux", question }));
    await until(() => calls("ux").length === asked.length);
  };
  const { dir, orchestrator, calls } = mockProject({
    roles: {
      product: async () => void (await ask("is down").then(() => ask("is slow"))),
      async ux({ prompt }) {
        await until(() => calls("ux").length === 2);
        return { advice: /is (down|slow)/.exec(prompt)[1] };
      },
    },
  });
  await orchestrator.build("Add health", { yes: false });
  expect(asked.map(({ status, file }) => [status, read(dir, file).trim().split("\n").at(-1)])).toEqual([
    ["posted", "down"],
    ["posted", "slow"],
  ]);
});

test("a person has a brief changed and edits it, and the dossier reaches later roles, bounded", async () => {
  const words = ["Leave out exports", "no"];
  const { dir, orchestrator, calls } = mockProject({
    files: { "notes.txt": "we want helth, and exports", "empty.md": " \n", "photo.png": "\0" },
    person: { answer: async () => [words.shift()] },
    roles: {
      briefer: () => ({ advice: "# Draft" }),
      "brief-refiner": inTurn({ advice: "# Health and exports" }, { advice: "# Health" }),
      ux: () => ({ advice: `Use a green dot. ${"More. ".repeat(10_000)}` }),
    },
  });
  await expect(orchestrator.brief({ files: ["empty.md"] })).rejects.toThrow("nothing in the notes");
  await expect(orchestrator.brief({ files: ["photo.png"] })).rejects.toThrow("is not text");
  await expect(orchestrator.brief({ files: ["gone.md"] })).rejects.toThrow("cannot be read");
  expect(await orchestrator.consult({ role: "ux", question: "Early?" })).toMatchObject({
    file: ".slipway/advice/ux-early.md",
  });

  const waiting = await orchestrator.brief({ files: ["notes.txt"] });
  expect(waiting.reasons).toEqual([expect.stringContaining("The brief waits")]);
  expect(calls("brief-refiner")[1].prompt).toMatch(/helth[\s\S]*# Health and exports[\s\S]*Leave out exports/);
  expect(read(dir, ".slipway/briefs/notes.md")).toBe("# Health\n");
  await expect(orchestrator.consult({ role: "developer", question: "Build it?" })).rejects.toThrow("gives advice");
  expect(await orchestrator.consult({ role: "ux", question: "Which sign?" })).toMatchObject({ status: "answered" });
  expect(calls("ux").at(-1).prompt).toMatch(/not approved yet\n```\n# Health/);
  expect(calls("product")).toEqual([]);

  writeFiles(dir, { ".slipway/briefs/notes.md": "# Health, by hand" });
  const built = await orchestrator.brief({ files: ["notes.txt"] }, { yes: true });
  expect(built.status, built.reasons.join()).toBe("approved");
  expect(calls("briefer")).toHaveLength(1);
  expect(calls("product")[0].prompt).toContain("## The request\n# Health, by hand");
  for (const role of ["product", "developer", "qa"]) {
    expect(calls(role)[0].prompt).toContain("Which sign?\n\nUse a green dot.");
    expect(calls(role)[0].prompt.length).toBeLessThan(15_000);
  }
});
