import type { Node } from "jsonc-parser";
import type { Document, Edit } from "../document.ts";
import { fieldsOf, plainKey } from "./fields.ts";

/** The edits that give an object these values. A field that it lacks goes at its end, laid out like the others. */
export function setFields(
  document: Document,
  object: Node,
  values: Record<string, string | boolean | undefined>,
): Edit[] {
  const fields = fieldsOf(object);
  const [key, first] = object.children?.[0]?.children ?? [];
  const between = key && first ? document.text.slice(key.offset + key.length, first.offset) : "";
  const colon = /^ *: *$/.test(between) ? between : ": ";
  const edits: Edit[] = [];
  const added: string[] = [];
  for (const [name, value] of Object.entries(values)) {
    const node = fields.get(plainKey(name));
    if (value === undefined || node?.value === value) continue;
    if (node) edits.push({ start: node.offset, end: node.offset + node.length, text: JSON.stringify(value) });
    else added.push(`"${name}"${colon}${JSON.stringify(value)}`);
  }
  return added.length > 0 ? [...edits, append(document, object, () => added)] : edits;
}

/** Adds members to an object or array. `render` is given the line break and indentation that its members have. */
export function append(document: Document, container: Node, render: (gap: string) => string[]): Edit {
  const last = container.children?.at(-1);
  if (!last) {
    const [gap, start] = [`${document.lineEnd}  `, container.offset + 1];
    return { start, end: start, text: gap + render(gap).join(`,${gap}`) + document.lineEnd };
  }
  let from = last.offset;
  while (/\s/.test(document.text[from - 1] ?? "")) from--;
  const space = document.text.slice(from, last.offset);
  const lineBreak = Math.max(space.lastIndexOf("\n"), space.lastIndexOf("\r"));
  const gap = lineBreak < 0 ? space : document.lineEnd + space.slice(lineBreak + 1);
  const start = last.offset + last.length;
  return {
    start,
    end: start,
    text: render(gap)
      .map((member) => `,${gap}${member}`)
      .join(""),
  };
}
