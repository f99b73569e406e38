import { expect, test } from "vitest";
import { loadGuidance } from "../../src/agents/guidance.ts";
import { loadRoles } from "../../src/agents/roles.ts";
import { systemPrompt } from "../../src/agents/system-prompt.ts";
import { mockProject } from "../support/mock.ts";
import { scratch, writeFiles } from "../support/repo.ts";

test("a role with the web is told the project's rules, and nothing else of it", () => {
  const root = scratch();
  writeFiles(root, { "CLAUDE.md": "PRIVATE", ".slipway/rules.md": "Cite sources.", "claude-progress.txt": "PRIVATE" });
  const state = { charter: { guidance: loadGuidance(root) }, checks: [], context: "PRIVATE" };
  const roles = loadRoles(root);
  expect(systemPrompt(state, roles.researcher).match(/PRIVATE/g)).toHaveLength(3);
  expect(systemPrompt(state, roles["deep-researcher"])).toMatch(/Cite sources\.$/);
  expect(systemPrompt(state, roles["deep-researcher"])).not.toContain("PRIVATE");
});

test("the validator has each criterion whole, and a consultant has the plan", async () => {
  const criteria = [{ id: "AC-1", text: `${"It works. ".repeat(50)}At most 7.`, steps: ["Add an eighth."] }];
  const { orchestrator, calls } = mockProject({
    config: { specialists: ["validator"] },
    roles: { product: () => ({ size: "micro", criteria, questions: [] }), "scope-check": () => ({ advice: "None." }) },
  });
  await orchestrator.build("Add health", { specialists: ["validator"] });
  expect(calls("validator")[0].prompt).toMatch(/At most 7\.\s+1\. Add an eighth/);
  await orchestrator.consult({ role: "scope-check", question: "Any drift?" });
  expect(calls("scope-check")[0].prompt).toContain("add-health (landed, AC-1): Add health");
});
