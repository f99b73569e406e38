// Finds the commit at which something began to fail. Nothing here touches the checkout or git's own bisect state.
import { short } from "../../core/text.ts";
import type { Cause } from "../../core/work.ts";
import type { Repo } from "../../workspace/git/repo.ts";

/** `unknown`: it does not exist at that commit, or cannot be run there. */
export type Seen = "passes" | "fails" | "unknown";
export type Probe = (commit: string) => Promise<Seen>;

const DEPTH = 1024;
/** So many commits in a row may give no answer before the search does too. */
const UNKNOWNS = 3;

/**
 * It fails at `tip`. Undefined when it was never seen to pass. `floor` is the oldest commit worth trying.
 * Most faults are recent, so the search strides back in doubling steps before it halves.
 */
export async function findCause(repo: Repo, tip: string, probe: Probe, floor?: string): Promise<Cause | undefined> {
  const all = (await repo.git(["rev-list", "--first-parent", `--max-count=${DEPTH + 1}`, tip, "--"])).split("\n");
  const line = floor && all.includes(floor) ? all.slice(0, all.indexOf(floor) + 1) : all;
  const at = (index: number): Promise<Seen> => probe(line[index] as string);

  let [failing, earlier] = [0, Number.POSITIVE_INFINITY];
  while (earlier - failing > 1) {
    const next = Number.isFinite(earlier) ? (failing + earlier) >>> 1 : Math.min(2 * failing || 1, line.length - 1);
    if (next === failing) return undefined;
    if ((await at(next)) === "fails") failing = next;
    else earlier = next;
  }
  for (let index = earlier; index < Math.min(earlier + UNKNOWNS, line.length); index += 1) {
    if ((await at(index)) === "passes") return blame(repo, line[index - 1] as string, probe);
  }
  return undefined;
}

/** A merge is to blame only when the branch that it brought in was sound by itself. */
async function blame(repo: Repo, commit: string, probe: Probe): Promise<Cause> {
  const shown = await repo.git(["log", "-1", "--no-show-signature", "--format=%P%n%aN%n%s", commit, "--"]);
  const [parents = "", author = "", subject = ""] = shown.split("\n");
  for (const parent of parents.split(" ").slice(1)) {
    const cause = (await probe(parent)) === "fails" && (await findCause(repo, parent, probe));
    if (cause) return cause;
  }
  return { commit, author, subject };
}

/** Many failures are traced through the same few commits, and each commit is run once for them all. */
export function oncePerCommit<Result>(run: (commit: string) => Promise<Result>): (commit: string) => Promise<Result> {
  const results = new Map<string, Promise<Result>>();
  return (commit) => {
    if (!results.has(commit)) results.set(commit, run(commit));
    return results.get(commit) as Promise<Result>;
  };
}

export function describeCause({ commit, author, subject }: Cause): string {
  return `It passed until ${short(commit)} by ${author} ("${subject}").`;
}
