import { idList } from "../values.ts";

// Settings in square brackets after a task or a criterion: `[depends: a, b]`.

export const TASK_TAGS = tagPattern("id|depends|kind|priority|timeout|attempts|status|covers");
export const CRITERION_TAGS = tagPattern("id|see|depends|priority|category|timeout|status");

export type Tags = Record<string, string | undefined>;

/** One in code or in a link is only text. */
function tagPattern(keys: string): RegExp {
  return new RegExp(`(?<!\`)\\[(${keys})(?: on)? ?:([^\\[\\]]*)\\](?![(\`])`, "gi");
}

export function takeTags(line: string, pattern: RegExp): { text: string; tags: Tags } {
  const tags: Tags = {};
  const text = line.replace(pattern, (_, name: string, value: string) => {
    const key = name.toLowerCase();
    tags[key] = key === "depends" && tags[key] ? `${tags[key]},${value}` : value.trim();
    return "";
  });
  return { text: text.trim(), tags };
}

export function renderTags(tags: Record<string, string | number | string[] | undefined>): string[] {
  return Object.entries(tags).flatMap(([key, value]) => {
    const values = [value ?? []].flat().map((one) => encoded(String(one), /[%[\],，`]|[^\S ]|^ | $/g));
    return values.length > 0 ? [`[${key}: ${values.join(", ")}]`] : [];
  });
}

/** Percent-encodes the characters that would end a value early. */
export function encoded(value: string, unsafe: RegExp): string {
  return value.replace(unsafe, encodeURIComponent);
}

export function decoded(value: string): string {
  return value.replace(/(?:%[0-9A-F]{2})+/g, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
}

export function tagList(value: string | undefined): string[] {
  return idList(value).map(decoded);
}
