// A scripted team for a small Node project, in which each task adds one module and its test.
import { answer, bash, steps, write } from "../../src/testing/index.ts";

export const NODE_PROJECT = {
  "package.json": `${JSON.stringify({ name: "project", type: "module", scripts: { test: "node --test" } }, null, 2)}\n`,
  ".gitignore": "node_modules\n*.local\n",
  ...moduleFiles("base"),
};

/** A module that exports its own name, and the test that says so. */
export function moduleFiles(name, value = name) {
  return {
    [`src/${name}.js`]: `export default () => ${JSON.stringify(value)};\n`,
    [`test/${name}.test.js`]: [
      'import assert from "node:assert/strict";',
      'import { test } from "node:test";',
      `import subject from "../src/${name}.js";`,
      `test("${name} works", () => assert.equal(subject(), "${name}"));`,
      "",
    ].join("\n"),
  };
}

/** `{ a: [], b: ["a"] }` gives a plan in which b depends on a. */
export function planOf(tasks) {
  const heading = ([id, depends]) => `### [ ] ${id}${depends.length > 0 ? ` [depends: ${depends.join(", ")}]` : ""}`;
  return Object.entries(tasks)
    .map((task) => `${heading(task)}\n\nAdd the ${task[0]} module.\n`)
    .join("\n");
}

export function criteriaIn(prompt) {
  const listed = /^## Criteria.*\n([\s\S]*?)(?=^## |$(?![\s\S]))/m.exec(prompt)?.[1] ?? "";
  return [...listed.matchAll(/^- (\S+): /gm)].map((match) => match[1]);
}

export const done = (more = {}) => ({ outcome: "done", summary: "Done.", ...more });

/** What each role answers when it finds nothing wrong. */
export function approval(role, prompt) {
  switch (role) {
    case "product":
      return { size: "micro", criteria: [{ id: "AC-1", text: "It works." }], questions: [] };
    case "planner":
      return {
        tasks: criteriaIn(prompt).map((id, n) => ({ id: `part-${n + 1}`, detail: id, depends: [], covers: [id] })),
      };
    case "judge":
      return { ready: true };
    case "architect":
      return { advice: "Keep it simple." };
    case "qa":
      return { criteria: criteriaIn(prompt).map((id) => ({ id, result: "pass", evidence: "Ran it." })), findings: [] };
    default:
      return {
        findings: [],
        acceptedExceptions: [...prompt.matchAll(/^- test: (".*")$/gm)].map(([, name]) => JSON.parse(name)),
      };
  }
}

/** Turns that write these files through the shell, then sign off. */
export function writes(turn, files, output = done()) {
  const commands = Object.entries(files).map(([path, text]) =>
    text === null
      ? `rm -f '${path}'`
      : `mkdir -p "$(dirname '${path}')"; echo ${Buffer.from(text).toString("base64")} | base64 -d > '${path}'`,
  );
  return steps(turn, [bash(commands.join("\n")), answer(output)]);
}

/** A script for the real runtime. A role's own function may return nothing, to behave as usual. */
export function team(roles = {}) {
  return async (turn) => {
    const own = await roles[turn.role]?.(turn);
    if (own) return own;
    if (turn.role !== "developer" && turn.role !== "fixer") return answer(approval(turn.role, turn.prompt));
    const files = Object.entries(moduleFiles(turn.task));
    return turn.round > 0
      ? writes(turn, moduleFiles(turn.task))
      : steps(turn, [files.map(([path, text]) => write(path, text)), answer(done())]);
  };
}
