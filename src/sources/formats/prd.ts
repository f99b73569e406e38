import type { Node } from "jsonc-parser";
import type { Format } from "../format.ts";
import { setFields } from "../json/edits.ts";
import { fieldsOf, pick, textOf } from "../json/fields.ts";
import { DEPENDS, readItems } from "../json/items.ts";
import { statusMarker } from "../json/status.ts";
import { asTask, planOf } from "../json/tasks.ts";
import { jsonOf } from "../json/tree.ts";

/** `prd.json`. Stories that declare dependencies are tasks; without any, the planner has to find them. */
export const prd: Format = (document) => {
  const root = jsonOf(document);
  const stories = root && storiesIn(root);
  if (!root || !stories) return undefined;

  const { items, shared } = readItems(document, root, stories);
  const planned = items.some(({ fields }) => pick(fields, DEPENDS));
  const read = items.map((item) => asTask(item, [textOf(item.fields.get("notes"))], item.criterion.steps ?? []));
  return {
    format: "prd",
    ...shared,
    ...(planned ? planOf(read) : { entry: "plan", criteria: items.map(({ criterion }) => criterion) }),
    mark(progress) {
      const marked = statusMarker(stories);
      return read.flatMap(({ item, task }) => {
        const done = planned ? progress.task(task) : progress.criterion(item.id)?.passes;
        return done === undefined ? [] : setFields(document, item.node, marked(item.node, done));
      });
    },
  };
};

function storiesIn(root: Node): Node[] | undefined {
  const list = pick(fieldsOf(root), ["userstories", "stories"]);
  if (list?.type === "array") return list.children;
  const bare = root.type === "array" && root.children?.some((node) => fieldsOf(node).has("complete"));
  return bare ? root.children : undefined;
}
