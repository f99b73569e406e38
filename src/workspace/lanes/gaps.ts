import { some } from "../../core/text.ts";
import { within } from "../git/paths.ts";
import type { Repo } from "../git/repo.ts";
import { fields, nulTerminated } from "../git/run.ts";
import type { Layout } from "./layout.ts";
import type { Slot } from "./slot.ts";
import { FORGOTTEN } from "./snapshot.ts";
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
    .map(
      (name) =>
        `Lanes do not run the git filter "${name}", so its files are read as they are stored${repo.settings.vitalFilters.includes(name) ? ", and no task may write one" : ", and saved unfiltered"}.`,
    );
  if (!used.has("lfs")) return notes;
  const then = "in your checkout, then `slipway clean`.";
  if (!repo.settings.hasLfs) {
    return [...notes, `LFS files are only pointers in lanes. Run \`git lfs install && git lfs pull\` ${then}`];
  }
  const listing = await repo.git(["lfs", "ls-files", commit], inLane(repo, slot, "base"));
  const pointers = [...listing.matchAll(/^\w+ - (.*)$/gm)].map(([, path = ""]) => path);
  if (pointers.length === 0) return notes;
  return [...notes, `The LFS content of ${some(pointers, 10)} is not on this machine. Run \`git lfs pull\` ${then}`];
}

/** Files in submodules that were changed, removed or added. No commit of this repository can hold those edits. */
export async function submoduleEdits(repo: Repo, slot: Slot, { submodules }: Layout): Promise<string[]> {
  const args = [
    "ls-files",
    "--modified",
    "--others",
    "--exclude-standard",
    "-z",
    ...FORGOTTEN.map((name) => `--exclude=${name}`),
  ];
  const isLanes = within([...slot.made, ...(slot.state.copied ?? [])]);
  const edits: string[] = [];
  for (const submodule of submodules) {
    const paths = fields(await repo.git(args, inSubmodule(repo, slot, submodule)));
    const isNested = within(submodules.map(({ path }) => path).filter((path) => path.startsWith(`${submodule.path}/`)));
    edits.push(...paths.map((path) => `${submodule.path}/${path}`).filter((path) => !isLanes(path) && !isNested(path)));
  }
  return edits;
}

/** Files that were saved without a filter that they need, by the attributes before the change or after it. */
export async function wronglyStored(repo: Repo, slot: Slot, base: string, work: string): Promise<string[]> {
  const { vitalFilters } = repo.settings;
  if (vitalFilters.length === 0) return [];
  const written = (await repo.changes(base, work)).filter(({ status }) => status !== "deleted");
  const input = nulTerminated(written.map(({ path }) => path));
  const found = new Set<string>();
  for (const index of ["base", "work"]) {
    const listing = await repo.git(["check-attr", "--cached", "--stdin", "-z", "filter"], {
      ...inLane(repo, slot, index),
      input,
    });
    for (const [, path = "", filter = ""] of listing.matchAll(/([^\0]+)\0filter\0([^\0]*)\0/g)) {
      if (vitalFilters.includes(filter)) found.add(path);
    }
  }
  return [...found];
}
