import type { Node } from "jsonc-parser";
import type { Format } from "../format.ts";
import { setFields } from "../json/edits.ts";
import { fieldsOf, pick, pickText, propertiesOf } from "../json/fields.ts";
import { DESCRIPTION, readItems, TITLE } from "../json/items.ts";
import { statusMarker } from "../json/status.ts";
import { jsonOf } from "../json/tree.ts";
import { Damage } from "../limits.ts";

const LISTS = [
  "features",
  "tests",
  "featurelist",
  "testcases",
  "userstories",
  "stories",
  "tasks",
  "items",
  "requirements",
];
const GROUPS = ["categories", "phases", "modules", "epics", "milestones", "groups", "sections", "sprints"];

/** `feature_list.json`, and any other JSON with a list of things to build. */
export const featureList: Format = (document) => {
  const root = jsonOf(document);
  if (!root) return undefined;
  const nodes = featureNodes(root);
  if (!nodes || (nodes.length > 0 && !nodes.some(describes))) {
    const wanted = 'a list of objects with a "description", alone or under "features", "userStories" or "tasks"';
    throw new Damage(`This JSON is no backlog: expected ${wanted}.`, document.lineAt(root.offset));
  }
  const { items, shared } = readItems(document, root, nodes);
  return {
    format: "feature_list",
    entry: "plan",
    ...shared,
    criteria: items.map(({ criterion }) => criterion),
    mark(progress) {
      const marked = statusMarker(nodes);
      return items.flatMap(({ id, node }) => {
        const mark = progress.criterion(id);
        if (!mark) return [];
        const qa = {
          qa_validated: mark.passes,
          last_qa_run: mark.at,
          qa_notes: mark.notes,
          qa_report_path: mark.reportPath,
        };
        return setFields(document, node, { ...marked(node, mark.passes), ...qa });
      });
    },
  };
};

/** The list that holds the features, or their groups. */
export function featureContainer(root: Node): Node | undefined {
  return root.type === "array" ? root : pick(containersIn(root), [...LISTS, ...GROUPS]);
}

/** The features in order, out of whatever groups they are in. */
export function featureNodes(root: Node): Node[] | undefined {
  const container = featureContainer(root);
  if (container) return membersOf(container);
  // Lists under names of the file's own, or one wrapper further down.
  const found = propertiesOf(root).flatMap(([, value]) => featureNodes(value)?.filter(hasProgress) ?? []);
  return found.length > 0 ? found : undefined;
}

function membersOf(container: Node): Node[] {
  const keyed = container.type === "object";
  const members = keyed ? propertiesOf(container).map(([, value]) => value) : (container.children ?? []);
  return members.flatMap((member) => {
    if (member.type === "array") return membersOf(member);
    const inner = innerList(member);
    if (inner) return membersOf(inner);
    if (!keyed || describes(member)) return [member];
    return member.type === "object" ? membersOf(member) : [];
  });
}

/** A group lists features. A feature may have `tests` or `tasks` too, but those are its own. */
function innerList(member: Node): Node | undefined {
  const isFeature = member.parent?.parent?.children?.[0]?.value === "features" && hasProgress(member);
  const list = isFeature || fieldsOf(member).has("passes") ? undefined : featureContainer(member);
  const members = list?.type === "array" ? list.children : propertiesOf(list).map(([, value]) => value);
  return list && members?.every((node) => node.type === "object") && (members.length > 0 || !hasProgress(member))
    ? list
    : undefined;
}

function containersIn(node: Node): Map<string, Node> {
  return new Map([...fieldsOf(node)].filter(([, value]) => value.children));
}

function describes(node: Node): boolean {
  return pickText(fieldsOf(node), [...TITLE, ...DESCRIPTION, "steps", "teststeps"]) !== undefined;
}

function hasProgress(node: Node): boolean {
  return pick(fieldsOf(node), ["passes", "status", "done", "complete", "completed"]) !== undefined;
}
