// A project whose whole suite is one process, its plan, and a model that fails now and then.
import { answer, apiError, bash, type Reply, type Script, stall, steps, type Turn } from "../../dist/testing/index.js";

export type Random = () => number;

const FAULTS: Array<[share: number, reply: Reply]> = [
  [0.01, apiError(429, { headers: { "retry-after": "1" } })],
  [0.02, apiError(529)],
  [0.01, stall()],
];

/** Lehmer's generator, in [0, 1). */
export function seeded(seed: number): Random {
  const modulus = 2 ** 31 - 1;
  let state = (seed * 1_000_003) % modulus || 1;
  return () => {
    state = (state * 48_271) % modulus;
    return state / modulus;
  };
}

export function projectFiles(tasks: string[], random: Random): Record<string, string> {
  const plan = tasks.map((id, index) => {
    const depends = index > 0 && random() < 0.25 ? ` [depends: ${tasks[Math.floor(random() * index)]}]` : "";
    return `### [ ] ${id}${depends}\n\nAdd the ${id} module.\n`;
  });
  return {
    "package.json": JSON.stringify({ type: "module", scripts: { test: "node --test test/all.test.js" } }),
    "test/all.test.js": [
      'import { readdirSync } from "node:fs";',
      'for (const name of readdirSync("test/cases")) await import("./cases/" + name);',
    ].join("\n"),
    ...moduleFiles("base"),
    "plan.md": plan.join("\n"),
    ".slipway/config.toml": "stall_seconds = 5\nbudget_usd = 10000\n",
  };
}

export function moduleFiles(id: string): Record<string, string> {
  return {
    [`src/${id}.js`]: `export default "${id}";\n`,
    [`test/cases/${id}.test.js`]: [
      'import assert from "node:assert/strict";',
      'import { test } from "node:test";',
      `test("${id} works", async () => assert.equal((await import("../../src/${id}.js")).default, "${id}"));\n`,
    ].join("\n"),
  };
}

/** `faults` multiplies how often the model fails. */
export function unreliableTeam(random: Random, faults: number): Script {
  return (turn) => {
    let roll = random() / faults;
    for (const [share, reply] of FAULTS) {
      roll -= share;
      if (roll < 0) return reply;
    }
    return turn.task ? develop(turn, turn.task) : review(turn);
  };
}

function develop(turn: Turn, task: string): Reply {
  const writes = Object.entries(moduleFiles(task)).map(([path, text]) => `cat > ${path} <<'END'\n${text}END`);
  return steps(turn, [bash(writes.join("\n")), answer({ outcome: "done", summary: `Added ${task}.` })]);
}

/** A resumed reviewer is not given its criteria again, so they are looked for in the whole conversation. */
function review({ role, body }: Turn): Reply {
  if (role !== "qa") return answer({ findings: [] });
  const ids = new Set(JSON.stringify(body.messages).match(/(?<=- )task-\d+#1(?=: )/g));
  return answer({
    criteria: [...ids].map((id) => ({ id, result: "pass", evidence: "Its test passes." })),
    findings: [],
  });
}
