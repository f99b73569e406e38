import { Journal } from "./journal.ts";
import { runDir } from "./runs.ts";

/** Holds a run for as long as `use` takes. Throws `RunBusyError` when a process is at work on it. */
export async function withJournal<Result>(
  root: string,
  run: string,
  use: (journal: Journal) => Result | Promise<Result>,
): Promise<Result> {
  const journal = await Journal.open(runDir(root, run));
  try {
    return await use(journal);
  } finally {
    await journal.close();
  }
}
