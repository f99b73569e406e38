// A pull request's title and body.
import { paragraphs } from "../../../core/prompt-parts.ts";
import { reviewedUpTo } from "../../../core/review.ts";
import type { RunState } from "../../../core/state.ts";
import { clip } from "../../../core/text.ts";
import { renderReport } from "../../../report/markdown.ts";
import { readReport } from "../../../report/report.ts";
import { progressOf } from "../progress.ts";
import { closingNothing, harmless } from "../text.ts";

/** GitHub's limits, in characters. */
const MAX_BODY = 65_536;
const MAX_TITLE = 256;
const MAX_LINKS = 40_000;

/** Tells this run's pull request from that of an earlier run with the same name. */
export function signature({ charter, startedAt }: RunState): string {
  return `<!-- slipway ${charter.run} ${startedAt} -->`;
}

export function titleOf(state: RunState): string {
  return clip(harmless(state.source.title, state), MAX_TITLE);
}

/** `repository` is the pull request's own. Only the first paragraph links or closes anything. */
export function bodyOf(root: string, state: RunState, repository: string, isWhole: boolean): string {
  const head = paragraphs(signature(state), linksOf(state, repository, isWhole));
  const room = MAX_BODY - head.length - 2;
  const report = readReport(root, state);
  // Rewording makes it a little longer.
  for (let maxLength = room; ; maxLength = Math.floor(maxLength * 0.8)) {
    const page = closingNothing(renderReport(report, { maxLength }), state);
    if (page.length <= room) return paragraphs(head, page);
  }
}

/** An issue is closed by the merge only if it is done. */
function linksOf(state: RunState, repository: string, isWhole: boolean): string {
  const { tracker } = state.source;
  if (!tracker) return "";
  const reviewed = reviewedUpTo(state);
  const [host, ...path] = tracker.kind === "github" ? tracker.repository.split("/") : [];
  if (host && !repository.startsWith(`${host}/`)) return "";
  const prefix = tracker.kind === "github" && tracker.repository !== repository ? path.join("/") : "";
  const issues = [...state.links.values()].flatMap(({ name, criterion }) => {
    const progress = progressOf(state, criterion, reviewed);
    return progress ? [{ name, isDone: progress === "done" }] : [];
  });
  if (tracker.kind === "github" && tracker.issue) issues.push({ name: `#${tracker.issue}`, isDone: isWhole });
  // Linear's issues are moved by the engine, so they are only linked.
  const links = issues.map(
    ({ name, isDone }) => `${isDone && tracker.kind === "github" ? "Closes" : "Refs"} ${prefix}${name}`,
  );
  let length = 0;
  const fitting = links.filter((link) => {
    length += link.length + 2;
    return length <= MAX_LINKS;
  });
  return [...fitting, ...(fitting.length < links.length ? [`and ${links.length - fitting.length} more`] : [])].join(
    ", ",
  );
}
