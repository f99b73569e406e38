import { answer, type Reply, type Turn } from "../../dist/testing/index.js";
import { loadRoles } from "../../src/agents/roles.ts";
import { briskTeam } from "../engine/shared.ts";

const ROLES = loadRoles(".");

/** By the kind of output. */
const ANSWERS: Record<string, (prompt: string) => object> = {
  advice: () => ({ advice: "Keep it small." }),
  judgement: () => ({ ready: true }),
  evaluation: () => ({ met: true, reason: "It is all there." }),
  entry: () => ({ goal: "A library", stack: ["Node"], state: "It works.", quickWins: [] }),
  roadmap: () => ({
    title: "Finish it",
    goal: "complete",
    archetype: "library",
    target: "It has one more module.",
    validate: ["npm test"],
    phases: [{ title: "Modules", steps: ["Add a module"] }],
    success: ["It gives 1."],
  }),
  plan: (prompt) => {
    const covers = [...(prompt.split("## Criteria")[1] ?? "").matchAll(/^- (\S+): /gm)].map(([, id]) => id);
    return { tasks: [{ id: "planned", detail: "Write one module.", depends: [], covers }] };
  },
};

/** Every role answers at once, and finds nothing wrong. */
export function wholeTeam(turn: Turn): Reply {
  const answerTo = ANSWERS[ROLES[turn.role]?.output ?? ""];
  return answerTo
    ? answer(answerTo(turn.prompt))
    : briskTeam(turn.role === "fixer" ? { ...turn, role: "developer" } : turn);
}
