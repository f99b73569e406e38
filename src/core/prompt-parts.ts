// The pieces that messages to agents are made of. Each is bounded.
import type { FindingState } from "./state.ts";
import { clip } from "./text.ts";
import type { Criterion, Task } from "./work.ts";

type Part = string | false | undefined;

export function paragraphs(...parts: Part[]): string {
  return parts.filter(Boolean).join("\n\n");
}

/** Nothing at all when the body is empty. */
export function section(title: string, body: Part | string[], limit = 200_000): string {
  const text = Array.isArray(body) ? body.map((item) => `- ${item.replace(/\n(?=.)/g, "\n  ")}`).join("\n") : body;
  return text ? `## ${title}\n${clip(text, limit)}` : "";
}

export function describeCriterion({ id, text, steps = [] }: Criterion): string {
  return `${id}: ${text}${steps.map((step, index) => `\n${index + 1}. ${step}`).join("")}`;
}

export function describeTask({ id, detail, depends, covers, kind, paths }: Task): string {
  const facts = { kind, depends: depends.join(", "), covers: covers.join(", "), paths: paths?.join(", ") };
  const known = Object.entries(facts).flatMap(([name, value]) => (value ? `${name}: ${value}` : []));
  return `${id} (${known.join("; ")}): ${clip(detail, 3000)}`;
}

export function describeFinding({ id, role, finding }: FindingState): string {
  const place = finding.file ? ` in ${finding.file}${finding.line ? `:${finding.line}` : ""}` : "";
  return `${id} (${role}, ${finding.severity})${place}: ${finding.title}\n${clip(finding.detail, 4000)}`;
}

/** Text that nobody vouches for, in a fence that it cannot close. */
export function fenced(text: string, language = ""): string {
  let longest = 2;
  for (const [run] of text.matchAll(/`{3,}/g)) longest = Math.max(longest, run.length);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}
