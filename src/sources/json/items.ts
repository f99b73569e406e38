import type { Node } from "jsonc-parser";
import type { Criterion } from "../../core/work.ts";
import type { Document } from "../document.ts";
import type { Entry, Reading } from "../format.ts";
import { contentId, idMaker } from "../ids.ts";
import { Damage } from "../limits.ts";
import type { Problem } from "../types.ts";
import { compact, positive, priorityOf, titled, unlessEmpty } from "../values.ts";
import {
  type Fields,
  fieldsOf,
  idsOf,
  labelled,
  pick,
  pickText,
  plainKey,
  propertiesOf,
  stepsOf,
  textOf,
} from "./fields.ts";
import { droppedAs, isDone } from "./status.ts";

/** An entry of any JSON backlog. */
export interface Item extends Entry {
  node: Node;
  fields: Fields;
  criterion: Criterion;
}

export const DEPENDS = ["dependencies", "dependson", "depends", "deps", "blockedby"];
export const TITLE = ["title", "name", "feature", "story"];
export const DESCRIPTION = [
  "description",
  "desc",
  "uservisiblebehavior",
  "behavior",
  "userstory",
  "summary",
  "task",
  "text",
];
const ID = ["id", "featureid", "storyid", "taskid", "testid"];
const STEPS = [
  "teststeps",
  "steps",
  "acceptancecriteria",
  "acceptance",
  "verificationcriteria",
  "verification",
  "criteria",
  "stepstoverify",
];
const QA_FIELDS = ["qavalidated", "lastqarun", "qanotes", "qareportpath"];

/** What the JSON formats share: the entries of `nodes`, and the rest of `root` as context. */
export function readItems(document: Document, root: Node, nodes: Node[]) {
  if (nodes.length === 0)
    throw new Damage("The list is empty, so there is nothing to build.", document.lineAt(root.offset));
  const unique = idMaker(nodes.flatMap((node) => pickText(fieldsOf(node), ID) ?? []));
  const entries = nodes.map((node) => readItem(document, node, unique));
  const problems: Problem[] = [];
  const dropped = new Set<string>();
  for (const { id, line, fields, criterion } of entries) {
    const status = droppedAs(fields);
    if (status) {
      dropped.add(id);
      problems.push({
        severity: "warning",
        message: `"${id}" is ${status}, so it is not built and nothing waits for it.`,
        line,
      });
    } else if (!criterion.text) {
      problems.push({
        severity: "error",
        message: "This entry has nothing testable: no description, title or steps.",
        line,
      });
    }
  }
  const items = entries.filter(({ id }) => !dropped.has(id));
  for (const { criterion } of items) criterion.depends &&= criterion.depends.filter((id) => !dropped.has(id));
  return { items, shared: { entries, problems, ...about(root, nodes) } satisfies Partial<Reading> };
}

function readItem(document: Document, node: Node, unique: (id: string) => string): Item {
  const fields = fieldsOf(node);
  const steps = STEPS.flatMap((key) => stepsOf(fields.get(key)));
  const text = titled(pickText(fields, TITLE), pickText(fields, DESCRIPTION)) || (steps[0] ?? "");
  const key: string | undefined = node.parent?.type === "property" ? node.parent.children?.[0]?.value : undefined;
  const id = pickText(fields, ID) ?? key ?? unique(contentId({ text, steps }));
  const done = isDone(fields);
  const criterion = compact({
    id,
    text,
    steps: unlessEmpty(steps),
    priority: priorityOf(textOf(fields.get("priority"))),
    category: pickText(fields, ["category", "area"]),
    depends: unlessEmpty(idsOf(pick(fields, DEPENDS))),
    imported: done,
    timeoutMinutes: positive(fields.get("timeoutminutes")?.value),
  });
  const record = QA_FIELDS.flatMap((name) =>
    fields.get(name)?.value ? [`${name}=${textOf(fields.get(name))}`] : [],
  ).join();
  return { id, line: document.lineAt(node.offset), done, record, node, fields, criterion };
}

function about(root: Node, nodes: Node[]): Pick<Reading, "title" | "context"> {
  const [start, end] = [nodes[0]?.offset ?? 0, nodes.at(-1)?.offset ?? 0];
  const beside = propertiesOf(root).filter(
    ([key, { offset, length }]) =>
      (offset > end || offset + length <= start) && !/^(branch(name)?|(last)?updated(at)?)$/.test(plainKey(key)),
  );
  const name = pick(fieldsOf(root), ["project", "projectname", "name", "title"]);
  return { title: name?.type === "string" ? name.value : undefined, context: labelled(beside).join("\n") };
}
