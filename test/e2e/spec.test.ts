import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ProviderError } from "../../src/agents/provider.ts";
import { answer } from "../../src/testing/index.ts";
import { cliProject, until } from "../support/cli.ts";
import { mockProject } from "../support/mock.ts";
import { git, scratch, writeFiles } from "../support/repo.ts";
import { featuresIn, notesIn, oneTaskPlanner, proseSpec, xmlSpec } from "../support/specs.ts";
import { criteriaIn, team } from "../support/team.ts";

const sectionOf = ({ prompt }) => /^## Your section, \d+ of \d+: .*\b(\w+)$/m.exec(prompt)[1];
const specOf = (texts) => ({ size: "small", questions: [], criteria: texts.map((text) => ({ id: "AC-1", text })) });

test("prose is expanded side by side, a failed section is redone alone, and the count is exact", async () => {
  const seen = [];
  const { dir, orchestrator, events } = mockProject({
    files: { "spec.md": proseSpec(["Sums", "Means", "Ranks"]) },
    roles: {
      async product(request) {
        const title = sectionOf(request);
        const isFirstTry = !seen.includes(title);
        seen.push(title);
        await until(() => seen.length >= 3);
        if (title === "Means" && isFirstTry) throw new ProviderError("output", "It rambled.");
        // Ranks gives more than its share of two.
        return specOf(["a", "b", ...(title === "Ranks" ? ["c"] : [])].map((name) => `${title} does ${name}`));
      },
      planner: oneTaskPlanner(),
    },
  });

  const built = await orchestrator.build({ spec: "spec.md", features: 6 }, { lanes: 3 });
  expect(built.status, built.reasons.join()).toBe("approved");
  expect(seen.sort()).toEqual(["Means", "Means", "Ranks", "Sums"]);
  expect(events.filter(({ type }) => type === "section.expanded")).toHaveLength(3);
  await orchestrator.close();
  const features = featuresIn(dir);
  expect(features.map(({ passes }) => passes)).toEqual(Array(6).fill(true));
  expect(features.at(-1).description).toBe("Ranks does b\nRanks does c");

  // Only the section that is new is paid for.
  writeFiles(dir, { "spec.md": proseSpec(["Sums", "Means", "Ranks", "Modes"]) });
  expect((await orchestrator.build({ spec: "spec.md", forceSpec: true }, { yes: false })).status).toBe("paused");
  expect(seen.slice(4)).toEqual(["Modes"]);
});

test("a spec of which the product role makes nothing is not approved", async () => {
  const { orchestrator } = mockProject({ files: { "spec.md": "Make it fast." }, roles: { product: () => specOf([]) } });
  const built = await orchestrator.build({ spec: "spec.md" }, { maxAttempts: 1 });
  expect(built.status).toBe("failed");
  expect(built.reasons.join()).toContain("has given no feature");
});

test("planning again over an edited plan keeps the edited one, and says where", async () => {
  const { dir, orchestrator, events, calls } = mockProject({
    files: { "spec.txt": xmlSpec(["add", "subtract"]) },
    roles: { planner: oneTaskPlanner() },
  });
  const { run } = await orchestrator.build({ spec: "spec.txt" }, { yes: false });
  const folder = join(dir, ".slipway/runs", run);
  expect(featuresIn(folder)[1]).toMatchObject({ id: 2, priority: 2, category: "core", passes: false });
  expect(featuresIn(folder)[1].test_steps).toEqual(["Use subtract", "See its answer"]);
  const edited = readFileSync(join(folder, "plan.md"), "utf8").replace("Build it.", "Build it my way.");
  writeFileSync(join(folder, "plan.md"), edited);

  expect((await orchestrator.revise("Use two tasks", { yes: false })).status).toBe("paused");
  expect(calls("planner")[1].prompt).toMatch(/Build it my way[\s\S]*Use two tasks/);
  const kept = /The earlier plan is kept in (\S+)\./.exec(notesIn(events))[1];
  expect(readFileSync(join(dir, kept), "utf8")).toBe(edited);
  expect(calls("developer")).toEqual([]);
});

test("a 200 KB spec with a hostile title is built, and its text stays text", async () => {
  const name = '--force "it" $(touch owned) \u001b]0;title\u0007\u001b[2J';
  const overview = `A library for numbers. ${'It\'s `exact`; "never" $ROUNDED. '.repeat(6500)}`;
  const planner = oneTaskPlanner();
  const { dir, json, sessions } = await cliProject({
    files: { "spec.txt": xmlSpec(["-rf 'quoted' \u001b[31mred"], { name, overview }) },
    script: team({ planner: (turn) => answer(planner(turn)) }),
  });

  const built = await json("build", "--spec", "spec.txt", "--yes");
  expect(built, built.stderr).toMatchObject({ exitCode: 0, status: "approved" });
  expect(built.branch).toMatch(/^slipway\/force-it-[a-z0-9-]+$/);
  expect(built.stderr).not.toMatch(/(?![\n\t])\p{Cc}/u);
  expect(sessions("planner")[0].prompt.length).toBeGreaterThan(100_000);
  expect(sessions("developer")[0].prompt).toContain("plan-context.md");
  expect(await json("close")).toMatchObject({ closed: true });
  expect(featuresIn(dir)[0].description).toContain("-rf 'quoted'");
  expect(git(dir, "status", "--porcelain", "--ignored", "--", "owned")).toBe("");
});

test("validate --deep asks the spec-reviewer with no repository, and says who pays first", async () => {
  const dir = scratch();
  writeFiles(dir, { "spec.txt": xmlSpec(["add"]), "empty.md": "" });
  const finding = { severity: "high", title: "No overflow rule", detail: "Say what 1 does past 2^53." };
  const { json, sessions } = await cliProject({ dir, script: () => answer({ findings: [finding] }) });

  const checked = await json("validate", "spec.txt", "--deep");
  expect(checked, checked.stderr).toMatchObject({ exitCode: 0, format: "app_spec", items: 1 });
  expect(checked.problems).toEqual([{ severity: "warning", message: expect.stringContaining(finding.title) }]);
  expect(checked.stderr).toMatch(/^Asking the spec-reviewer.*Paid by: ANTHROPIC_API_KEY/);
  expect((await json("validate", "empty.md", "--deep")).exitCode).toBe(2);
  expect(sessions().map(({ role, prompt }) => [role, criteriaIn(prompt)])).toEqual([["spec-reviewer", ["1"]]]);
  expect(existsSync(join(dir, ".slipway"))).toBe(false);
});
