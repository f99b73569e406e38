// The one scripted model that every contender talks to.
import { answer, bash, type Reply, read, type Script, steps, type Turn, write } from "../../dist/testing/index.js";
import type { Contender } from "./contenders.ts";
import { type Job, moduleOf, notePath, testOf } from "./workload.ts";

/** Writing the module, writing its test, running that, and signing off. The other turns read notes. */
const CLOSING_TURNS = 4;

export function isDeveloper({ role }: Turn): boolean {
  return role === undefined || role === "developer" || role === "fixer";
}

export function scriptFor(contender: Contender, jobs: Job[]): Script {
  return (turn) => {
    if (!isDeveloper(turn)) return review(turn);
    const index = jobs.findIndex(({ id }) => id === contender.jobOf(turn));
    const job = jobs[index];
    if (!job) throw new Error(`No job is named in: ${turn.prompt.slice(0, 300)}`);
    const test = `test/${job.id}.test.js`;
    return steps(turn, [
      ...Array.from({ length: job.turns - CLOSING_TURNS }, (_, note) => read(notePath(index + note))),
      write(`src/${job.id}.js`, moduleOf(job)),
      write(test, testOf(job.id)),
      bash(`node --test ${test}${contender.commits ? ` && git add -A && git commit -qm "Add ${job.id}"` : ""}`),
      contender.signOff(job),
    ]);
  };
}

/** Four turns: it opens three files of the change (QA runs a test in place of the third), and answers. */
function review(turn: Turn): Reply {
  const [id = "base", other = "base"] = new Set(turn.prompt.match(/job-\d+/g));
  const criteria = [...turn.prompt.matchAll(/^- (job-\d+#\d+): /gm)].map(([, id]) => ({
    id,
    result: "pass",
    evidence: "Its test passes.",
  }));
  return steps(turn, [
    read(`src/${id}.js`),
    read(`test/${id}.test.js`),
    turn.role === "qa" ? bash(`node --test test/${id}.test.js`) : read(`src/${other}.js`),
    answer(turn.role === "qa" ? { criteria, findings: [] } : { findings: [] }),
  ]);
}
