import { nameSome } from "../git/paths.ts";
import type { Repo } from "../git/repo.ts";
import { fields } from "../git/run.ts";
import type { Layout } from "./layout.ts";
import type { Slot } from "./slot.ts";
import { inSubmodule } from "./sync.ts";
import { inLane } from "./worktree.ts";

export function missingSubmodules({ missing }: Layout): string[] {
  const hint = "Run `git submodule update --init --recursive` in your checkout.";
  return missing.map(
    (path) => `The submodule ${path} is empty in lanes, as its commit is not on this machine. ${hint}`,
  );
}

/** Names the files that a filter would have changed on checkout, and did not. */
export async function unfilteredFiles(repo: Repo, slot: Slot, { entries, commit }: Layout): Promise<string[]> {
  const paths = [...entries.keys()].filter((path) => path === ".gitattributes" || path.endsWith("/.gitattributes"));
  const attributes = [...(await repo.readFiles(commit, paths)).values()].join("\n");
  const used = new Set([...attributes.matchAll(/^[^#\n]*\sfilter=(\S+)/gm)].map(([, name]) => name));
  const notes = repo.settings.skippedFilters
    .filter((name) => used.has(name))
    .map((name) => `Lanes do not run the git filter "${name}", so its files are read and saved as they are stored.`);
  if (!used.has("lfs")) return notes;
  const then = "in your checkout, then `slipway clean`.";
  if (!repo.settings.hasLfs) {
    return [...notes, `LFS files are only pointers in lanes. Run \`git lfs install && git lfs pull\` ${then}`];
  }
  const listing = await repo.git(["lfs", "ls-files", commit], inLane(repo, slot, "base"));
  const pointers = [...listing.matchAll(/^\w+ - (.*)$/gm)].map(([, path = ""]) => path);
  if (pointers.length === 0) return notes;
  return [...notes, `The LFS content of ${nameSome(pointers)} is not on this machine. Run \`git lfs pull\` ${then}`];
}

export async function submoduleEdits(repo: Repo, slot: Slot, { submodules }: Layout): Promise<string[]> {
  const notes: string[] = [];
  for (const submodule of submodules) {
    const edited = fields(await repo.git(["ls-files", "--modified", "-z"], inSubmodule(repo, slot, submodule)));
    if (edited.length > 0) notes.push(`Edits in the submodule ${submodule.path} are not saved: ${nameSome(edited)}.`);
  }
  return notes;
}
