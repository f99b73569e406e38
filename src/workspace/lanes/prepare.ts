import type { Config } from "../../store/config/types.ts";
import { GITLINK } from "../git/objects.ts";
import { ancestors } from "../git/paths.ts";
import type { Repo } from "../git/repo.ts";
import type { Place } from "../types.ts";
import { copyListed } from "./copy.ts";
import { copyIndex } from "./files.ts";
import { type Layout, readLayout } from "./layout.ts";
import { SAVE_MESSAGE } from "./save.ts";
import { install } from "./setup/install.ts";
import { setupKey } from "./setup/key.ts";
import { dependenciesAreIntact, restoreOutputs } from "./setup/made.ts";
import type { SetupError } from "./setup-error.ts";
import type { Pool, Slot, Work } from "./slot.ts";
import { syncFiles } from "./sync.ts";
import { createWorktree, indexOf, isRegistered, pointAt, present } from "./worktree.ts";

export type LanesConfig = Pick<Config, "setup" | "copy" | "env">;

export interface Request {
  pool: Pool;
  commit: string;
  work?: { ref: string };
  signal?: AbortSignal;
}

export interface Preparing extends Request {
  repo: Repo;
  config: LanesConfig;
  slot: Slot;
  openPlace(): Promise<Place>;
  note(text: string): void;
}

export interface Prepared {
  place: Place;
  /** Of `commit`. */
  layout: Layout;
  failure?: SetupError;
}

/** Brings a claimed lane, whose earlier work is saved, to the requested state. */
export async function prepare(job: Preparing): Promise<Prepared> {
  const { repo, config, slot, commit } = job;
  const [layout, work] = await Promise.all([
    readLayout(repo, commit),
    job.work && findWork(repo, job.work.ref, commit),
  ]);
  if (work && isAlreadyThere(slot, work)) {
    await pointAt(slot, slot.state.gitDir);
    slot.update({ held: true });
    return { place: await job.openPlace(), layout };
  }

  const saved = work?.known.at(-1);
  const files = saved ? await readLayout(repo, saved) : layout;
  const key = job.pool === "read" || job.pool === "relock" ? undefined : setupKey(files, config);
  await checkOut(job, layout, files, key);
  job.signal?.throwIfAborted();
  const [place] = await Promise.all([
    job.openPlace(),
    present(repo, slot, commit),
    job.pool !== "read" && copyListed(repo, slot, files, config.copy),
  ]);
  const index = saved ? "work" : "base";
  const failure =
    key && !slot.state.installed ? await install({ ...job, place, layout: files, index, key }) : undefined;
  if (work) slot.update({ work, held: true });
  return { place, layout, failure };
}

async function checkOut(job: Preparing, layout: Layout, files: Layout, key: string | undefined): Promise<void> {
  const { repo, slot } = job;
  const sync = async () => {
    await syncFiles(repo, slot, layout, "base", slot.made);
    if (files === layout) return;
    await copyIndex(indexOf(slot, "base"), indexOf(slot, "work"));
    await syncFiles(repo, slot, files, "work", slot.made);
  };
  if (isRegistered(slot)) {
    const { installed } = slot.state;
    const fits = installed?.key === key && !overlaps(slot.made, files);
    slot.update({ work: undefined, installed: fits ? installed : undefined });
    try {
      return await reuse(job, sync);
    } catch {
      // Its last user left it beyond mending, with a folder that cannot be read, say. Its work is saved.
    }
  }
  await createWorktree(repo, slot, job.commit);
  await sync();
}

async function reuse({ slot, note }: Preparing, sync: () => Promise<void>): Promise<void> {
  const { installed } = slot.state;
  if (!installed) return sync();
  const intact = dependenciesAreIntact(slot, installed).catch(() => false);
  await sync();
  if (await intact) return restoreOutputs(slot, installed);
  note("A lane's installed dependencies were changed by its last user, so set-up runs there again.");
  slot.update({ installed: undefined });
  await sync();
}

/** Whether the commit has a file where set-up made one, or in place of a folder on the way to it. */
function overlaps(made: string[], { entries }: Layout): boolean {
  const isFile = (path: string) => entries.has(path) && entries.get(path)?.mode !== GITLINK;
  return made.some((path) => [...ancestors(path), path].some(isFile));
}

function isAlreadyThere(slot: Slot, work: Work): boolean {
  const { work: last, installed } = slot.state;
  const saved = work.known.at(-1);
  const isSameWork = last?.ref === work.ref && last.base === work.base && last.known.at(-1) === saved;
  return isSameWork && !!saved && !!installed?.key && isRegistered(slot);
}

async function findWork(repo: Repo, ref: string, base: string): Promise<Work> {
  const found = await repo.git(["for-each-ref", "--format=%(objectname) %(tree) %(parent)", "--count=1", "--", ref]);
  const [saved = "", tree, parent] = found.split(" ");
  if (!tree) return { ref, base, tree: await repo.treeOf(base), known: [""] };
  if (!parent || parent === base) return { ref, base, tree, known: [saved] };
  // Laid over another commit as it is, its tree would undo all that lies between the two.
  const { commit } = await repo.applyChange({ base: parent, work: saved, onto: base, message: SAVE_MESSAGE });
  await repo.setRef(ref, commit, saved);
  return findWork(repo, ref, base);
}
