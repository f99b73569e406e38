import type { Criterion, Task } from "../../core/work.ts";
import { compact } from "../values.ts";
import type { Item } from "./items.ts";

export interface ItemTask {
  item: Item;
  task: Task;
  criteria: Criterion[];
}

/** An item as a task with the criteria `<id>#1`, `<id>#2`. With no `checks`, its own words are the first. */
export function asTask(item: Item, notes: string[], checks: string[]): ItemTask {
  const { id, text, depends = [], priority, imported, timeoutMinutes } = item.criterion;
  const criteria = (checks.length > 0 ? checks : [text]).map((check, index) =>
    compact({ id: `${id}#${index + 1}`, text: check, imported }),
  );
  const detail = [text, ...notes].filter(Boolean).join("\n\n");
  const covers = criteria.map((criterion) => criterion.id);
  return { item, criteria, task: compact({ id, detail, depends, covers, priority, imported, timeoutMinutes }) };
}

export function planOf(read: ItemTask[]): { entry: "develop"; tasks: Task[]; criteria: Criterion[] } {
  return { entry: "develop", tasks: read.map(({ task }) => task), criteria: read.flatMap(({ criteria }) => criteria) };
}
