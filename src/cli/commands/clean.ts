import { messageOf } from "../../core/errors.ts";
import { EXIT } from "../../core/exit.ts";
import { unique } from "../../core/lists.ts";
import { isDone } from "../../core/task-index.ts";
import { count } from "../../core/text.ts";
import { possiblyOpenRuns, readRun } from "../../store/runs.ts";
import { workRef } from "../../workspace/git/ref-names.ts";
import { openRepo, type Repo } from "../../workspace/git/repo.ts";
import { cleanLanes } from "../../workspace/lanes/upkeep.ts";
import { printJson, say, tell } from "../output.ts";
import type { CommonFlags } from "../surface/flags.ts";

export async function clean(flags: CommonFlags): Promise<number> {
  const repo = await openRepo(flags.projectDir ?? ".");
  const cleaned = await cleanLanes(repo, tell);
  const { removed } = cleaned;
  const saved = unique([...cleaned.saved, ...(await unlandedWork(repo))]);
  if (flags.json) printJson({ removed, saved });
  else
    say(
      [
        `Removed ${count(removed.length, "lane")}.`,
        ...saved.map((ref) => `Work that has not landed is kept in ${ref}`),
      ].join("\n"),
    );
  return EXIT.ok;
}

/** A sitting that ended in good order has saved its lanes already, and the person still wants to know where. */
async function unlandedWork(repo: Repo): Promise<string[]> {
  const refs = new Set(await repo.listRefs("refs/slipway"));
  return possiblyOpenRuns(repo.root).flatMap((run) => {
    try {
      const state = readRun(repo.root, run);
      const unlanded = state.ended ? [] : [...state.tasks.values()].filter((task) => !isDone(task));
      return unlanded.map(({ task }) => workRef(state, task.id)).filter((ref) => refs.has(ref));
    } catch (error) {
      tell(messageOf(error));
      return [];
    }
  });
}
