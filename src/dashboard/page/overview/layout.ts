import { unique } from "../../../core/lists.ts";
// Places tasks in columns, each to the right of all that it depends on.
export interface Linked {
  id: string;
  depends: string[];
}

const SHORT_COLUMN = 4;

export interface Cell {
  column: number;
  row: number;
}

/** Tasks with no links go in the first column while it is short, and otherwise in rows below the rest. */
export function layOut(tasks: Linked[], columnsThatFit: number): Map<string, Cell> {
  const dependents = new Map<string, Linked[]>(tasks.map(({ id }) => [id, []]));
  const known = ({ depends }: Linked): string[] => unique(depends).filter((id) => dependents.has(id));
  for (const task of tasks) for (const id of known(task)) dependents.get(id)?.push(task);
  const unmet = new Map(tasks.map((task) => [task, known(task).length]));
  const cells = new Map<string, Cell>();
  const meanRow = (task: Linked): number =>
    known(task).reduce((sum, id, _, all) => sum + (cells.get(id)?.row ?? 0) / all.length, 0);

  let [rows, columns] = [0, 0];
  const roots = tasks.filter((task) => unmet.get(task) === 0);
  let layer = roots.length <= SHORT_COLUMN ? roots : roots.filter(({ id }) => dependents.get(id)?.length);
  for (; layer.length > 0; columns += 1) {
    // Beside what it depends on, as far as the column's order allows, which keeps lines short.
    const wishes = layer.map((task) => ({ task, row: meanRow(task) })).sort((a, b) => a.row - b.row);
    const lowest = Math.max(rows, layer.length);
    let free = 0;
    layer = [];
    for (const [index, { task, row: wish }] of wishes.entries()) {
      const row = Math.max(free, Math.min(Math.floor(wish), lowest - (wishes.length - index)));
      cells.set(task.id, { column: columns, row });
      free = row + 1;
      for (const next of dependents.get(task.id) ?? []) {
        unmet.set(next, (unmet.get(next) ?? 0) - 1);
        if (unmet.get(next) === 0) layer.push(next);
      }
    }
    rows = Math.max(rows, free);
  }

  const loose = tasks.filter(({ id }) => !cells.has(id));
  for (const [index, { id }] of loose.entries())
    cells.set(id, { column: index % columnsThatFit, row: rows + Math.floor(index / columnsThatFit) });
  return cells;
}
