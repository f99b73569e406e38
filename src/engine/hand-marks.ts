// Progress marks that are about to be committed, and that no run made.
import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { RunState } from "../core/state.ts";
import { changedMarks, markSource } from "../sources/marks.ts";
import { marksOf } from "../steps/marks.ts";
import { readableRuns } from "../store/runs.ts";
import { readBlobs } from "../workspace/git/objects.ts";
import type { Repo } from "../workspace/git/repo.ts";
import { fields } from "../workspace/git/run.ts";

const BACKLOG_NAME = /^(feature_list\.json|prd\.json|tasks\.json|tasks\.md|sprint\.md)$/i;
/** Such a commit brings in marks that were committed before. */
const REPLAYS = ["MERGE_HEAD", "SQUASH_MSG", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"];

/** A new file is let through: what it has ticked counts only as imported. */
export async function handMarks(repo: Repo, index?: string): Promise<Array<{ path: string; ids: string[] }>> {
  if (REPLAYS.some((name) => existsSync(join(repo.ownGitDir, name)))) return [];
  const at = { gitDir: repo.ownGitDir, workTree: repo.root, index: index && resolve(index) };
  const args = ["diff", "--cached", "--name-only", "-z", "--no-renames", "--diff-filter=M"];
  const modified = fields(await repo.git(args, { at })).filter((path) => /\.(json|md|txt)$/i.test(path));
  const runs = modified.length > 0 ? readableRuns(repo.root) : [];

  const found = [];
  for (const path of modified) {
    const own = runs.filter(({ source }) => source.backlog?.path === path);
    if (own.length === 0 && !BACKLOG_NAME.test(basename(path))) continue;
    const [before] = await readBlobs(repo, [`HEAD:${path}`]);
    const { stdout: after } = await repo.run(["cat-file", "blob", `:0:${path}`], { at });
    const earned = new Set(own.flatMap((run) => marksAsRecorded(run, after, path)));
    const ids = before ? changedMarks(before, after, path).filter((id) => !earned.has(id)) : [];
    if (ids.length > 0) found.push({ path, ids });
  }
  return found;
}

/** The items that this run judged, and that the file marks just as the run would. */
function marksAsRecorded(run: RunState, file: Uint8Array, path: string): string[] {
  const marks = marksOf(run);
  const different = new Set(changedMarks(markSource(file, path, marks), file, path));
  return [...marks.tasks, ...marks.criteria.map(({ id }) => id)].filter((id) => !different.has(id));
}
