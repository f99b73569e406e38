import { lstatSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { unique } from "../../core/lists.ts";
import { type Difference, type Entry, GITLINK } from "./objects.ts";
import { ancestors, within } from "./paths.ts";
import type { Repo } from "./repo.ts";
import { fields, type Location, nulTerminated } from "./run.ts";

/** No link is followed. `blocked`: one of its folders is a file or a link. */
export function kindOnDisk(root: string, path: string): "file" | "folder" | "absent" | "blocked" {
  for (const part of [...ancestors(path), path]) {
    const stats = lstatSync(join(root, part), { throwIfNoEntry: false });
    if (!stats) return "absent";
    if (!stats.isDirectory()) return part === path ? "file" : "blocked";
  }
  return "folder";
}

/** The user's paths that this change would overwrite. One that is already as the change leaves it is not among them. */
export async function findObstacles(
  repo: Repo,
  from: string,
  changed: Difference[],
  scratch: Location,
): Promise<string[]> {
  const { root } = repo;
  const files = changed.map(({ path }) => path).filter((path) => kindOnDisk(root, path) === "file");
  await repo.git(["read-tree", from], { at: scratch });
  const hash = ["update-index", "--add", "--replace", "--info-only", "-z", "--stdin"];
  await repo.git(hash, { at: scratch, input: nulTerminated(files), config: { "core.sparseCheckout": "false" } });
  const [staged, onDisk] = await Promise.all([readIndex(repo), readIndex(repo, scratch)]);
  const removed = new Set(changed.filter(({ after }) => !after).map(({ path }) => path));
  const notRemoved = (path: string) => !removed.has(path);

  const obstacles = changed.flatMap(({ path, before, after }) => {
    const entry = staged.get(path);
    if (entry?.unmerged || !(same(entry, before) || entry?.oid === after?.oid)) return [path];
    const kind = kindOnDisk(root, path);
    const file = onDisk.get(path);
    if (kind === "file") return same(file, before) || file?.oid === after?.oid ? [] : [path];
    if (!after) return [];
    if (kind === "blocked") return ancestors(path).filter((up) => kindOnDisk(root, up) === "file" && notRemoved(up));
    if (after.mode === GITLINK) return [];
    if (kind === "folder") return filesUnder(root, path).filter(notRemoved);
    return before && before.mode !== GITLINK && !entry?.sparse ? [path] : [];
  });

  // A staged file where a folder is coming, or the other way round.
  const added = changed.filter(({ before }) => !before).map(({ path }) => path);
  const [folders, isAdded, underAdded] = [new Set(added.flatMap(ancestors)), new Set(added), within(added)];
  const clashes = [...staged.keys()].filter((path) => folders.has(path) || (underAdded(path) && !isAdded.has(path)));
  return unique([...obstacles, ...clashes.filter(notRemoved)]);
}

function same(a: Entry | undefined, b: Entry | undefined): boolean {
  return a?.oid === b?.oid && a?.mode === b?.mode;
}

function filesUnder(root: string, folder: string): string[] {
  return readdirSync(join(root, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => relative(root, join(entry.parentPath, entry.name)));
}

async function readIndex(
  repo: Repo,
  at?: Location,
): Promise<Map<string, Entry & { unmerged: boolean; sparse: boolean }>> {
  const lines = fields(await repo.git(["ls-files", "--stage", "-t", "-z"], { at }));
  return new Map(
    lines.map((line) => {
      const tab = line.indexOf("\t");
      const [tag, mode = "", oid = "", stage] = line.slice(0, tab).split(" ");
      return [line.slice(tab + 1), { mode, oid, unmerged: stage !== "0", sparse: tag === "S" }];
    }),
  );
}
