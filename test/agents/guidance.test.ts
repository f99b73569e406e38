import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadGuidance } from "../../src/agents/guidance.ts";
import { starterFiles } from "../../src/store/config/starter.ts";
import { addLessons } from "../../src/store/memory.ts";
import { scratch, writeFiles } from "../support/repo.ts";

function project(files) {
  const root = scratch();
  writeFiles(root, files);
  return root;
}

test("a project that says nothing, or has only the starter files, has no guidance", () => {
  expect(loadGuidance(project({}))).toBe("");
  expect(loadGuidance(project(starterFiles([])))).toBe("");
});

test("instructions, rules, lessons and progress come in order, under headings", () => {
  const root = project({
    "CLAUDE.md": "Use tabs.",
    "AGENTS.md": "For other agents.",
    ".slipway/rules.md": "<!-- for people -->\nKeep `<!-- slot -->` in pages.",
    ".ai-team/rules.md": "No globals.",
    ".ai-team/memory/lessons.md": "- Old lesson",
    "claude-progress.txt": "Login is done.",
  });
  addLessons(root, ["New lesson"]);
  const guidance = loadGuidance(root);
  expect(guidance).toMatch(
    /^# .*Use tabs.*\n# .*<!-- slot -->.*No globals.*\n# .*Old lesson.*New lesson\n\n# .*Login/s,
  );
  expect(guidance).not.toMatch(/other agents|for people|learned/);
  expect(guidance).not.toContain(root);
});

test("AGENTS.md serves when there is no CLAUDE.md", () => {
  expect(loadGuidance(project({ "AGENTS.md": "Use tabs." }))).toContain("Use tabs.");
});

test("imports are followed once each, from the file that names them, and not from code", () => {
  const guidance = loadGuidance(
    project({
      ".claude/CLAUDE.md": `See @../docs/a.md. Ask @someone about @../docs, @../docs/a.md/x or @${"n".repeat(400)}.`,
      "docs/a.md": "Alpha @b.md, not `x @c.md`\n```\n@c.md\n```",
      "docs/b.md": "Beta @a.md",
      "docs/c.md": "Gamma",
    }),
  );
  expect(guidance.match(/Alpha|Beta|Gamma/g)).toEqual(["Alpha", "Beta"]);
});

test("no import or link brings in a secret, or a file from outside", () => {
  const outside = project({ "note.md": "PRIVATE" });
  const root = project({
    "CLAUDE.md": `@${outside}/note.md @link.md @.env @.git/config @.env.example`,
    ".env": "PRIVATE",
    ".git/config": "PRIVATE",
    ".slipway/.env": "PRIVATE",
    ".env.example": "PUBLIC",
  });
  symlinkSync(join(outside, "note.md"), join(root, "link.md"));
  symlinkSync(".env", join(root, ".slipway/rules.md"));
  expect(loadGuidance(root).match(/PRIVATE|PUBLIC/g)).toEqual(["PUBLIC"]);
});

test("long instructions keep their start, and long progress notes their end", () => {
  const filler = "😀".repeat(100_000);
  const guidance = loadGuidance(project({ "CLAUDE.md": `First ${filler}`, "claude-progress.txt": `${filler} Last` }));
  expect(guidance.length).toBeLessThan(70_000);
  expect(guidance).toMatch(/First.*rest is left out.*start is left out.*Last$/s);
  expect(guidance.isWellFormed()).toBe(true);
});
