import type { Node } from "jsonc-parser";
import { idList, listedSteps } from "../values.ts";

/** An object's values by key. Keys are in lower case without separators, so `dependsOn` is `depends_on`. */
export type Fields = Map<string, Node>;

export function plainKey(key: string): string {
  return key
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

export function propertiesOf(node: Node | undefined): Array<[key: string, value: Node]> {
  if (node?.type !== "object") return [];
  return (node.children ?? []).flatMap(({ children: [key, value] = [] }) => (key && value ? [[key.value, value]] : []));
}

export function fieldsOf(node: Node | undefined): Fields {
  return new Map(propertiesOf(node).map(([key, value]) => [plainKey(key), value]));
}

/** The first of these fields that is there. */
export function pick(fields: Fields, keys: string[]): Node | undefined {
  return fields.get(keys.find((key) => fields.has(key)) ?? "");
}

/** The first of these fields that says anything. */
export function pickText(fields: Fields, keys: string[]): string | undefined {
  return keys.map((key) => textOf(fields.get(key))).find(Boolean);
}

/** Any value as words: `{action, selector}` becomes `action: click, selector: #save`. */
export function textOf(node: Node | undefined): string {
  if (!node || node.type === "null") return "";
  if (node.type === "array") return (node.children ?? []).map(textOf).filter(Boolean).join("; ");
  if (node.type !== "object") return String(node.value).trim();
  return labelled(propertiesOf(node)).join(", ");
}

export function labelled(properties: Array<[string, Node]>): string[] {
  return properties.flatMap(([key, value]) => {
    const text = textOf(value);
    return text ? [`${key}: ${text}`] : [];
  });
}

export function stepsOf(node: Node | undefined): string[] {
  if (node?.type !== "array") return listedSteps(textOf(node));
  const step = (child: Node) => {
    // A step's own mark is no part of its words.
    const said = propertiesOf(child).filter(([key]) => !/^(passe[sd]|done|completed?|status)$/.test(plainKey(key)));
    return child.type === "object" ? labelled(said).join(", ") : textOf(child);
  };
  return (node.children ?? []).map(step).filter(Boolean);
}

export function idsOf(node: Node | undefined): string[] {
  if (node?.type !== "array") return idList(textOf(node)).filter((id) => !/^(none|n\/a|-)$/i.test(id));
  return (node.children ?? []).map((child) => textOf(fieldsOf(child).get("id") ?? child)).filter(Boolean);
}
