import { isTask, type Work } from "./work.ts";

/** Entries that can be judged by the same few runs of the checks. */
export interface Segment {
  base: string;
  head: string;
  works: Work[];
}

/**
 * The longest start of the chain in which no task depends on another or shares a test file with it. A person's
 * commits and a change to how checks run stand alone, since they can alter what the others' tests show.
 */
export function firstSegment([first, ...rest]: [Work, ...Work[]], alone: boolean): Segment {
  const works = [first];
  const tasks = new Set([first.entry.task]);
  const tests = new Set(first.tests.map(({ path }) => path));
  for (const work of alone || standsAlone(first) ? [] : rest) {
    const isTied = work.entry.depends.some((id) => tasks.has(id)) || work.tests.some(({ path }) => tests.has(path));
    if (isTied || standsAlone(work)) break;
    works.push(work);
    tasks.add(work.entry.task);
    for (const { path } of work.tests) tests.add(path);
  }
  return { base: first.parent, head: (works.at(-1) ?? first).entry.commit, works };
}

const standsAlone = ({ entry, settings }: Work) =>
  entry.kind === "person" || settings.tests.length > 0 || settings.rules.length > 0;

export const tasksOf = ({ works }: Segment): Work[] => works.filter(isTask);
