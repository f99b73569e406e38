import { groupBy } from "../../core/lists.ts";
import { clip } from "../../core/text.ts";
import { hashOf } from "../../store/hash.ts";
import { type Fault, ruleOf } from "./faults.ts";
import { steady } from "./text.ts";

const REPORT_LENGTH = 3000;
const MESSAGE_LENGTH = 700;

/** A correction packet: for each broken rule, the first few reproductions and what to do. */
export function reportOf(faults: Fault[]): string {
  const groups = [...groupBy(faults, ({ rule }) => rule).values()];
  const shown = groups.slice(0, 4);
  return shown.map((group) => sectionOf(group, Math.floor(REPORT_LENGTH / shown.length) - 2)).join("\n\n");
}

export const fingerprintOf = (faults: Fault[]): string =>
  hashOf(
    JSON.stringify(
      faults.map(({ rule, subject, problem }) => steady(`${rule} ${subject} ${problem?.message ?? ""}`)).sort(),
    ),
  );

function sectionOf(group: Fault[], length: number): string {
  const [first] = group as [Fault];
  const title = `${ruleOf(first).title}:`;
  const advice = [ruleOf(first).advice, ...howToDeclare(first)].join(" ");
  const lines: string[] = [];
  let room = length - title.length - advice.length - "\n- and 10000 more\n\n…".length;
  for (const fault of group) {
    const item = itemOf(fault, Math.min(MESSAGE_LENGTH, Math.floor(room / 2)));
    if (item.length > room && lines.length > 0) break;
    lines.push(clip(item, room));
    room -= item.length + 1;
    if (room < 200) break;
  }
  const more = group.length - lines.length;
  return [title, ...lines, ...(more > 0 ? [`- and ${more} more`] : []), advice].join("\n");
}

function itemOf({ subject, problem, command }: Fault, messageLength: number): string {
  const place = problem?.file && [problem.file, problem.line, problem.column].filter(Boolean).join(":");
  const where = [place !== subject && place, problem?.rule].filter(Boolean).join(", ");
  const message = clip(problem?.message.trim() ?? "", messageLength).split("\n");
  return [`- ${clip(subject, 200)}${where && ` (${where})`}`, ...message, command && `Run: ${command}`]
    .filter((line) => line?.trim())
    .join("\n  ");
}

function howToDeclare(fault: Fault): string[] {
  const { excuse } = ruleOf(fault);
  if (!excuse) return [];
  if (excuse === "no-red") return ["If no test can fail without this change, say why in `noRedReason`."];
  const example = `{ "test": ${JSON.stringify(clip(fault.subject, 200))}, "reason": "…" }`;
  return [
    `If the task requires it, declare it in \`testChanges\`, such as ${example}, for a reviewer to accept. A file or a glob covers several.`,
  ];
}
