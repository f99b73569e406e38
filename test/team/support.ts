import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const manifest = (fields, slug = "add-health") => ({
  [`.aioson/context/agent-execution-${slug}.json`]: JSON.stringify({ version: 2, feature: slug, ...fields }, null, 2),
});

export const read = (dir, path) => readFileSync(join(dir, path), "utf8");

export const edit = (dir, path, from, to) => writeFileSync(join(dir, path), read(dir, path).replace(from, to));

export const rolesOf = (calls) => calls.map(({ role }) => role);

/** A handler that gives these answers in turn, and then behaves as usual. */
export function inTurn(...answers) {
  return (request) => {
    const answer = answers.shift();
    return typeof answer === "function" ? answer(request) : answer;
  };
}
