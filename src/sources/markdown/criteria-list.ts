import type { Criterion } from "../../core/work.ts";
import { compact, positive, priorityOf, unlessEmpty } from "../values.ts";
import { type Block, quote } from "./blocks.ts";
import { boxOf } from "./page.ts";
import { CRITERION_TAGS, decoded, renderTags, tagList, takeTags } from "./tags.ts";

// A criterion as a list item. Its steps are nested items, and further lines of either are quoted:
//
// - Login works [id: C1]
//   > and is remembered.
//   1. Open /login

export interface Listed {
  /** The id is empty where the file gives none. */
  criterion: Criterion;
  line: number;
  hasBox?: boolean;
  /** It only points at a criterion that is written out elsewhere. */
  reference?: boolean;
  /** Still to be built, although its task is ticked. */
  open?: boolean;
}

const MARKER = /^\s*(?:[-*+]|\d+[.)])(?:\s|$)/;

export function readListed(lines: string[], item: Block): Listed {
  const first = (lines[item.start] ?? "").replace(MARKER, "").trim();
  const box = boxOf({ ...item, text: first });
  const { text, tags } = takeTags(box?.text ?? first, CRITERION_TAGS);
  const parts: Array<string | undefined> = [text || undefined];
  for (const line of lines.slice(item.start + 1, item.end)) {
    const quoted = /^\s*> ?(.*)/s.exec(line)?.[1];
    const more = quoted ?? line.trim();
    if (MARKER.test(line)) parts.push(line.replace(MARKER, "").trim() || undefined);
    else if (quoted !== undefined || more) {
      const before = parts.pop();
      parts.push(before === undefined ? more : `${before}${quoted === undefined ? " " : "\n"}${more}`);
    }
  }
  const [whole = "", ...steps] = parts.map((part) => part ?? "");
  const criterion = compact({
    id: decoded(tags.see ?? tags.id ?? ""),
    text: whole,
    steps: unlessEmpty(steps),
    priority: priorityOf(tags.priority),
    category: tags.category && decoded(tags.category),
    depends: unlessEmpty(tagList(tags.depends)),
    imported: box?.done,
    timeoutMinutes: positive(tags.timeout),
  });
  return { criterion, line: item.start, hasBox: !!box, reference: !!tags.see, open: tags.status === "open" };
}

export function renderListed(criterion: Criterion, open: boolean): string[] {
  const { id, priority, category, depends, timeoutMinutes: timeout } = criterion;
  const tags = renderTags({ id, priority, category, depends, timeout, status: open ? "open" : undefined });
  const steps = (criterion.steps ?? []).flatMap((step, index) => renderItem(`  ${index + 1}.`, step, []));
  return [...renderItem("-", criterion.text, tags, criterion.imported), ...steps];
}

function renderItem(marker: string, text: string, tags: string[], ticked = false): string[] {
  const [first = "", ...rest] = text.split("\n");
  const opensBlock = /^(\[.?\]|[-*+_>#<~]|``|\d+[.)])/.test(first);
  const fits = first !== "" && !opensBlock && takeTags(first, CRITERION_TAGS).text === first;
  const quoted = fits && rest.length === 0 ? [] : quote(fits ? rest.join("\n") : text);
  const head = [marker, ticked ? "[x]" : "", fits ? first : "", ...tags].filter(Boolean).join(" ");
  return [head, ...quoted.map((line) => `${" ".repeat(marker.length + 1)}${line}`)];
}
