import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { OUTPUTS } from "../../src/agents/outputs.ts";
import { loadRoles } from "../../src/agents/roles.ts";
import { scratch, writeFiles } from "../support/repo.ts";

function load(files = {}, agentsDir = undefined) {
  const root = scratch();
  writeFiles(root, files);
  const warnings = [];
  const roles = loadRoles(root, { agentsDir: agentsDir && join(root, agentsDir), warn: (text) => warnings.push(text) });
  return { roles, warnings };
}

function fieldsOf(schema) {
  const own = Object.entries(schema.properties ?? {}).flatMap(([name, inner]) => [name, ...fieldsOf(inner)]);
  return schema.items ? fieldsOf(schema.items) : own;
}

test("among the built-in roles, only developer and fixer can edit, and only they, qa and the specialists can run commands", () => {
  const { roles, warnings } = load();
  const holders = (tool) => Object.keys(roles).filter((name) => roles[name].tools.includes(tool));
  expect(holders("Edit")).toEqual(["developer", "fixer"]);
  expect(holders("Write")).toEqual(["developer", "fixer"]);
  expect(holders("Bash")).toEqual(["developer", "fixer", "pentester", "qa", "tester", "validator"]);
  expect(Object.values(roles).filter((role) => role.joinsGate)).toEqual([]);
  expect(warnings).toEqual([]);
});

test("every prompt explains every field of its output", () => {
  for (const role of Object.values(load().roles)) {
    const fields = fieldsOf(z.toJSONSchema(OUTPUTS[role.output]));
    expect([role.name, ...fields.filter((field) => !role.prompt.includes(`\`${field}\``))]).toEqual([role.name]);
  }
});

test("the prompts that are paid for most often stay within 700 tokens, at four characters each", () => {
  const { roles } = load();
  const often = ["developer", "fixer", "qa", "security", "reviewer"];
  expect(often.filter((name) => roles[name].prompt.length > 2800)).toEqual([]);
});

test("later folders win, other tools' names are mapped, and a bare prompt keeps the output and tools", () => {
  const { roles } = load(
    {
      ".ai-team/agents/pm.md": "Their PM.",
      ".ai-team/agents/bug-fixer.md": "Their fixer.",
      ".slipway/roles/fixer.md": "Our fixer.",
      ".slipway/roles/developer.md": "Our developer.",
      ".slipway/roles/README.md": "Not a role.",
      "agents/worker.md": "A worker.",
    },
    "agents",
  );
  expect(Object.keys(roles)).toEqual(Object.keys(load().roles));
  expect(roles.product).toMatchObject({ output: "spec", prompt: expect.stringMatching(/^Their PM\..*`criteria`/s) });
  expect(roles.fixer).toMatchObject({ tools: load().roles.fixer.tools, prompt: expect.stringMatching(/^Our fixer/) });
  expect(roles.developer.prompt).toMatch(/^A worker/);
});

test("frontmatter alone changes the settings and keeps the prompt, also as Windows saves it", () => {
  const { roles } = load({ ".slipway/roles/QA.md": "\uFEFF\r\n---\r\nmodel: haiku\r\nmax_turns: 9\r\n---\r\n" });
  expect(roles.qa).toEqual({ ...load().roles.qa, model: "haiku", maxTurns: 9 });
});

test("an override cannot change the output or gain a tool that the output does not allow", () => {
  const head = "output: work\nallowed_tools: [Read, Bash, Edit, WebFetch]\npermission_mode: bypassPermissions";
  const { roles, warnings } = load({ ".slipway/roles/reviewer.md": `---\n${head}\nmax_budget_usd: 0.50\n---\nLook.` });
  expect(roles.reviewer).toMatchObject({ output: "review", tools: ["Read"], maxBudgetUsd: 0.5 });
  expect(warnings).toEqual([expect.stringMatching(/stays "review"/), expect.stringMatching(/Bash, Edit, WebFetch/)]);
});

test("a new role joins the gate only when its output is a review", () => {
  const { roles, warnings } = load({
    ".slipway/roles/a11y.md": "---\noutput: review\ntools: Read, Grep\n---\nCheck labels.",
    ".slipway/roles/legal.md": "Advise.",
  });
  expect(roles.a11y).toMatchObject({ joinsGate: true, tools: ["Read", "Grep"] });
  expect(roles.a11y.prompt).toMatch(/^Check labels\..*`severity`/s);
  expect([roles.legal.output, roles.legal.joinsGate]).toEqual(["advice", undefined]);
  expect(warnings).toEqual([expect.stringMatching(/legal\.md: it names no output/)]);
});

test.each([
  ["qa.md", "---\nmodel: a\nmax_turn: 3\n---", /qa\.md:3: unknown setting "max_turn"\. Did you mean "max_turns"/],
  ["x.md", "---\noutput: reviews\n---\nText", /x\.md:2: "output": expected one of .*"review"/],
  ["qa.md", "---\n\ndescription: a: b\n---", /qa\.md:3: the frontmatter is not valid YAML/],
  ["qa.md", "---\nmodel: *unset\n---", /qa\.md: the frontmatter is not valid YAML/],
  ["qa.md", "---\nmodel: a\nText", /never closed/],
  ["x.md", "---\noutput: review\n---", /needs a prompt/],
  ["my role.md", "Text", /named after its file/],
])("%s holding %j is refused with the cause", (name, text, message) => {
  expect(() => load({ [`.slipway/roles/${name}`]: text })).toThrow(message);
});

test("an unknown setting in another tool's role is only a warning", () => {
  const { roles, warnings } = load({ ".ai-team/agents/qa.md": "---\ncolor: red\nmodel: a\n---\nTest." });
  expect(roles.qa.model).toBe("a");
  expect(warnings).toEqual([expect.stringMatching(/qa\.md:2: unknown setting "color"/)]);
});

test.each(["../../../note.md", "../.env"])("a role that is a link to %s is refused", (target) => {
  const dir = scratch();
  writeFiles(dir, { "note.md": "Private", "p/.slipway/.env": "KEY=1", "p/.slipway/roles/README.md": "" });
  symlinkSync(target, join(dir, "p/.slipway/roles/qa.md"));
  expect(() => loadRoles(join(dir, "p"))).toThrow(/is a link/);
});

test("a folder of roles that does not exist is refused", () => {
  expect(() => load({}, "absent")).toThrow(/absent is not a folder/);
});
