import type { TestResult } from "../../../core/evidence.ts";

interface Point {
  titles: string[];
  indent: number;
  status: TestResult["status"];
  detail: string[];
  hasChildren: boolean;
}

const POINT = /^( *)(not )?ok(?: (\d+))?(?: -)?(?: (.*))?$/;
const DIRECTIVE = /(?:^|\s)# ?(?:skip|todo)/i;

export function parseTap(text: string): { points: Point[]; endedEarly: boolean } {
  const points: Point[] = [];
  let planned: number | undefined;
  let counted = 0;
  let bailed = false;
  let yamlEnd: string | undefined;
  for (const line of text.split(/\r?\n/)) {
    const last = points.at(-1);
    const [matched, indent = "", not, number, description = ""] = (yamlEnd === undefined && POINT.exec(line)) || [];
    if (yamlEnd !== undefined) {
      if (line === yamlEnd) yamlEnd = undefined;
      else last?.detail.push(line.slice(yamlEnd.length - 3));
    } else if (matched) {
      const title =
        (description.split(/(?:^|\s)# ?(?=skip|todo|time=)/i)[0] ?? "").replace(/\\([#\\])/g, "$1").trim() ||
        `test ${number}`;
      // Subtests come indented, ahead of the point that sums them up.
      const children = points.slice(points.findLastIndex((point) => point.indent <= indent.length) + 1);
      for (const child of children) child.titles.unshift(title);
      const status = DIRECTIVE.test(description) ? "skipped" : not ? "failed" : "passed";
      points.push({ titles: [title], indent: indent.length, status, detail: [], hasChildren: children.length > 0 });
      if (indent === "") counted += 1;
    } else if (last && /^ +---$/.test(line)) yamlEnd = line.replace("---", "...");
    else if (/^1\.\.\d+/.test(line)) planned = (planned ?? 0) + Number.parseInt(line.slice(3), 10);
    else if (/^ *Bail out!/.test(line)) bailed = true;
    else if (/^ *#(?! Subtest)/.test(line)) last?.detail.push(line.trim().slice(1));
  }
  return { points, endedEarly: bailed || planned !== counted };
}
