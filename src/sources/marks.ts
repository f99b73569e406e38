import { unique } from "../core/lists.ts";
import type { Entry, Progress } from "./format.ts";
import { firstError, inspect } from "./inspect.ts";
import type { Marks } from "./types.ts";

/** The file with progress written in. A damaged file, or a format without marks, comes back as it was. */
export function markSource(bytes: Uint8Array, name: string, marks: Marks): Uint8Array {
  const { backlog, document, mark } = inspect(bytes, name);
  if (!document || !mark || firstError(backlog)) return bytes;
  return document.edited(mark(progressOf(marks)));
}

/** Ids of the items whose progress differs. Removing an item, or adding an unticked one, is no change. */
export function changedMarks(before: Uint8Array, after: Uint8Array, name: string): string[] {
  const state = (entry?: Entry) => `${entry?.done ?? false} ${entry?.record ?? ""}`;
  const earlier = new Map<string, Set<string>>();
  for (const entry of inspect(before, name).entries) {
    earlier.set(entry.id, (earlier.get(entry.id) ?? new Set<string>()).add(state(entry)));
  }
  const changed = inspect(after, name).entries.filter(
    (entry) => !(earlier.get(entry.id)?.has(state(entry)) ?? state(entry) === state()),
  );
  return unique(changed.map(({ id }) => id));
}

function progressOf(marks: Marks): Progress {
  const finished = new Set(marks.tasks);
  const criteria = new Map(marks.criteria.map((mark) => [mark.id, mark]));
  return {
    criterion: (id) => criteria.get(id),
    task({ id, covers }) {
      if (finished.has(id)) return true;
      return covers.some((criterion) => criteria.get(criterion)?.passes === false) ? false : undefined;
    },
  };
}
