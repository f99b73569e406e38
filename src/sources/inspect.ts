import { dependencyProblems, planProblems } from "../core/plan.ts";
import type { Criterion } from "../core/work.ts";
import { Document } from "./document.ts";
import type { Entry, Format, Reading } from "./format.ts";
import { FORMATS } from "./formats/index.ts";
import { resolveDependencies } from "./ids.ts";
import { Damage, MAX_ITEMS, tooMany } from "./limits.ts";
import type { Backlog, Problem } from "./types.ts";
import { compact } from "./values.ts";

/** A backlog, with what is needed to mark the file that it came from. */
export interface Inspection extends Pick<Reading, "entries" | "mark"> {
  backlog: Backlog;
  document?: Document;
}

const EMPTY = { format: "unknown", entry: "specify", context: "", items: 0, done: 0 } as const;

export function inspect(bytes: Uint8Array, name: string, formats: Format[] = FORMATS): Inspection {
  try {
    const document = new Document(bytes, name);
    if (!document.text.trim()) throw new Damage("The file is empty.");
    for (const format of formats) {
      const reading = format(document);
      if (reading) return { document, ...checked(reading) };
    }
    throw new Damage("The file has no tasks. A task is a heading such as `### [ ] add-login`.");
  } catch (error) {
    if (error instanceof Damage) return { backlog: refused(error), entries: [] };
    throw error;
  }
}

export function refused({ message, line }: Damage): Backlog {
  const problem: Problem = compact({ severity: "error", message, line });
  return { ...EMPTY, sections: [], criteria: [], tasks: [], problems: [problem] };
}

export function firstError({ problems }: Pick<Backlog, "problems">): Problem | undefined {
  return problems.find(({ severity }) => severity === "error");
}

function checked({ entries, mark, ...read }: Reading): Inspection {
  if (entries.length > MAX_ITEMS) throw tooMany("items", MAX_ITEMS);
  const counts = { items: entries.length, done: entries.filter(({ done }) => done).length };
  const backlog: Backlog = {
    ...EMPTY,
    sections: [],
    criteria: [],
    tasks: [],
    problems: [],
    ...counts,
    ...compact(read),
  };
  resolveDependencies(backlog.tasks);
  resolveDependencies(backlog.criteria);
  const problems = [...backlog.problems, ...graphProblems(backlog, entries), ...untestable(backlog, entries)];
  backlog.problems = problems.sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  return { backlog: { ...backlog, takesMarks: mark !== undefined }, entries, mark };
}

function graphProblems(backlog: Backlog, entries: Entry[]): Problem[] {
  const lines = new Map(entries.map(({ id, line }) => [id, line]));
  const owners = new Map(backlog.tasks.flatMap((task) => task.covers.map((id) => [id, task.id])));
  const found = backlog.entry === "develop" ? planProblems(backlog) : dependencyProblems(backlog.criteria, "criterion");
  // The criteria of a repeated task are repeated with it, which is no second problem.
  const blamed = new Set(found.map(({ id }) => id));
  const echoes = (id = "") => !lines.has(id) && blamed.has(owners.get(id)) && id.startsWith(`${owners.get(id)}#`);
  return found
    .filter(({ id }) => !echoes(id))
    .map(({ id = "", message }) =>
      compact({ severity: "error", message, line: lines.get(id) ?? lines.get(owners.get(id) ?? "") }),
    );
}

/** An item of a word or two, with no steps, gives QA nothing to judge by. */
function untestable({ criteria }: Backlog, entries: Entry[]): Problem[] {
  const isBare = ({ text, steps, imported }: Criterion) =>
    !imported && !steps && /^[\x21-\x7e]+( [\x21-\x7e]+)?$/.test(text);
  const bare = new Set(criteria.filter(isBare).map(({ id }) => id));
  const listsMore = new Set(criteria.filter(({ id }) => id.endsWith("#2")).map(({ id }) => id.slice(0, -2)));
  return entries
    .filter(({ id }) => bare.has(id) || (bare.has(`${id}#1`) && !listsMore.has(id)))
    .map(({ id, line }) => ({
      severity: "warning",
      message: `"${id}" has nothing testable. Say how to tell that it works.`,
      line,
    }));
}
