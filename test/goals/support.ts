import { readFileSync } from "node:fs";
import { join } from "node:path";
import { answer } from "../../src/testing/index.ts";
import { criteriaIn } from "../support/team.ts";

export const has = (name) => `test -f src/${name}.js`;

export const roadmapOf = (...validate) =>
  `---\ngoal: complete\nvalidate: ${JSON.stringify(validate)}\n---\n\n# Roadmap: shop\n\n- [ ] Add the modules\n`;

export const ROADMAP = {
  title: "shop",
  goal: "complete",
  archetype: "node-library",
  target: "A cart.",
  validate: [has("cart")],
  phases: [{ title: "Cart", steps: ["Add the cart"] }],
  success: ["It has a cart."],
};

/** Outputs by role: sprint n builds the module `names[n]`, and the evaluator agrees. */
export function sprints(names, more = {}) {
  let planned = 0;
  return {
    researcher: () => ({ advice: "A small shop." }),
    roadmap: () => ROADMAP,
    planner({ prompt }) {
      const id = names[planned++];
      return { tasks: [{ id, detail: `Add ${id}`, depends: [], covers: criteriaIn(prompt) }] };
    },
    evaluator: () => ({ met: true, reason: "All there." }),
    ...more,
  };
}

/** The same roles, for the real runtime. */
export const scripted = (roles) =>
  Object.fromEntries(Object.entries(roles).map(([role, give]) => [role, (turn) => answer(give(turn))]));

export const own = (dir, file) => readFileSync(join(dir, ".slipway", file), "utf8");
