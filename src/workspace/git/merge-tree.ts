import type { Repo } from "./repo.ts";
import { fields } from "./run.ts";

/** Merges two commits with no index or work tree. Where there are conflicts, the tree holds their markers. */
export async function mergeTree(
  repo: Repo,
  ours: string,
  theirs: string,
): Promise<{ tree: string; conflicts: string[] }> {
  const flags = ["--write-tree", "-z", "--name-only", "--no-messages", "--allow-unrelated-histories"];
  const config = { "merge.conflictStyle": "diff3", "merge.directoryRenames": "false" };
  const { stdout, stderr } = await repo.run(["merge-tree", ...flags, ours, theirs], { allow: [1], config });
  const [tree, ...conflicts] = fields(stdout);
  if (!tree) throw new Error(`git merge-tree failed: ${stderr.trim()}`);
  return { tree, conflicts };
}
