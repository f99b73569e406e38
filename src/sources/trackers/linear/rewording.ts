// Takes a spec into a project that has issues: a feature with new words changes its issue, and makes no second one.
import { paragraphs } from "../../../core/prompt-parts.ts";
import { count, some } from "../../../core/text.ts";
import type { Criterion } from "../../../core/work.ts";
import { describeIssue, inert, titleOf } from "../text.ts";
import type { Issue } from "../types.ts";
import type { Board } from "./board.ts";
import type { Linear } from "./client.ts";
import { idFor, isOwn, issueIds } from "./ids.ts";
import { matchFeatures } from "./matching.ts";
import { Workflow } from "./workflow.ts";

/** The comment names the new words by their id. So any clone knows them, and leaves a person's later edit alone. */
const REWORDED = /^\*\*Reworded in the spec\*\* \(`([\da-f-]{36})`\)/;

export interface Filed {
  /** By feature: the id of the issue that it has, or would have. */
  issues: Map<string, string>;
  notes: string[];
}

/** `board` must have been read whole, and is kept current. */
export async function takeRewordings(
  linear: Linear,
  board: Board,
  features: Criterion[],
  isWhole: boolean,
): Promise<Filed> {
  const ids = issueIds(board.project, features);
  const earlier = rewordingsOn(board);
  const wordings = new Map([...board.issues].map(([id, issue]) => [earlier.get(id)?.at(-1) ?? id, issue]));
  const matches = matchFeatures(features, { issues: board.issues, founding: board.founding, ids, wordings }, isWhole);
  const workflow = new Workflow(linear);
  const reworded: string[] = [];
  const others: string[] = [];
  for (const feature of features) {
    const [issue, wording] = [matches.get(feature.id), ids.get(feature.id) as string];
    if (!issue) continue;
    ids.set(feature.id, issue.id);
    if (wordings.get(wording) === issue || issue.status === "cancelled") continue;
    if (!isOwn(issue.id)) {
      others.push(issue.name);
      continue;
    }
    const reopens = issue.status === "done" && !feature.imported;
    await linear.edit(issue.id, {
      title: inert(titleOf(feature)),
      description: describeIssue(feature),
      ...(reopens && { stateId: await workflow.stateFor(board.teams.get(issue.id) as string, "todo") }),
    });
    const id = idFor(issue.id, "reworded", earlier.get(issue.id)?.length ?? 0);
    await linear.create("Comment", [
      { id, issueId: issue.id, body: remark(issue, wording), doNotSubscribeToIssue: true },
    ]);
    reworded.push(issue.name);
  }
  if (reworded.length > 0) await board.pull(false);
  const notes = [
    reworded.length > 0 && `Reworded in Linear, as the spec now has it: ${some(reworded)}.`,
    others.length > 0 &&
      `Left as Linear has them, since Slipway did not make them: ${count(others.length, "issue")} with a feature's title (${some(others)}).`,
  ];
  return { issues: ids, notes: notes.filter((note) => note !== false) };
}

/** By issue, oldest first. */
function rewordingsOn({ posted }: Board): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (const { issue, text } of [...posted.values()].sort((a, b) => a.createdAt.localeCompare(b.createdAt))) {
    const wording = REWORDED.exec(text)?.[1];
    if (wording) found.set(issue, [...(found.get(issue) ?? []), wording]);
  }
  return found;
}

function remark(before: Issue, wording: string): string {
  return paragraphs(`**Reworded in the spec** (\`${wording}\`). It read:`, describeIssue(before));
}
