import { clip, some } from "../../core/text.ts";

export const listOf = (items: string[]): string => some(items.map((item) => clip(item, 160)));

/** A message without what differs from one run to the next: folders, hashes, times, ports and positions. */
export const steady = (message: string): string =>
  message
    .replace(/(?<![\w.])(?:file:\/\/)?(?:\/[\w.@+-]+){2,}/g, "<path>")
    .replace(/\d{4}-\d\d-\d\dT[\d:._]+Z?|\b[\da-f]{7,}(-[\da-f]{4,})*\b/g, "#")
    .replace(/\b\d+(\.\d+)? ?(ms|s|seconds?)\b|(duration\w*|lines?|pid|port)\W{1,3}[\d.]+|:\d+|\(\d+,\d+\)/gi, "#")
    .replace(/\s+/g, " ")
    .trim();
