import { createHash } from "node:crypto";

export const digest = (value: unknown): string => createHash("sha256").update(JSON.stringify(value)).digest("hex");

export const head = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length)}…` : text;

export const tail = (text: string, length: number): string => (text.length > length ? `…${text.slice(-length)}` : text);

/** The first few, and how many more there are. */
export const firstOf = (items: string[], count: number): string[] =>
  items.length > count ? [...items.slice(0, count), `and ${items.length - count} more`] : items;

export const listOf = (items: string[]): string =>
  firstOf(
    items.map((item) => head(item, 160)),
    5,
  ).join("; ");

export const unique = <T>(items: T[]): T[] => [...new Set(items)];

/** A message without what differs from one run to the next: folders, hashes, times, ports and positions. */
export const steady = (message: string): string =>
  message
    .replace(/(?<![\w.])(?:file:\/\/)?(?:\/[\w.@+-]+){2,}/g, "<path>")
    .replace(/\d{4}-\d\d-\d\dT[\d:._]+Z?|\b[\da-f]{7,}(-[\da-f]{4,})*\b/g, "#")
    .replace(/\b\d+(\.\d+)? ?(ms|s|seconds?)\b|(duration\w*|lines?|pid|port)\W{1,3}[\d.]+|:\d+|\(\d+,\d+\)/gi, "#")
    .replace(/\s+/g, " ")
    .trim();
