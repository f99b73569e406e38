import { branchOf, type RunState } from "../core/state.ts";
import { releaseRows } from "../report/release.ts";
import { table } from "./output.ts";

const REASONS_SHOWN = 20;

/** The release summary, the verdict, and what to type next. */
export function describeRun(state: RunState): string {
  const { status, reasons, ended, charter } = state;
  const more = reasons.length - REASONS_SHOWN;
  return [
    `${state.source.title} (${branchOf(charter.run)})`,
    table(releaseRows(state).map(([title, text]) => [`  ${title}`, text])),
    "",
    `${status.toUpperCase()}${ended ? `, and ${ended}` : ""}`,
    ...reasons.slice(0, REASONS_SHOWN).map((reason) => `  - ${reason}`),
    ...(more > 0 ? [`  - and ${more} more`] : []),
    ...(ended ? [] : [`Next: ${nextCommand(state)}`]),
  ].join("\n");
}

export function nextCommand({ status, next, history }: RunState): string {
  if (status === "running") return "slipway logs -f";
  if (status === "paused") return next ?? "slipway resume";
  if (status === "approved")
    return history.length > 0 ? "slipway diff, then slipway close" : "nothing; all of it was done already";
  const partial = history.length > 0 ? ", slipway close --partial" : "";
  return `slipway resume --retry, slipway revise "…"${partial} or slipway discard`;
}
