import { branchOf, type RunState } from "../core/state.ts";
import { tasksWith } from "../core/task-index.ts";
import { oneLine } from "../core/text.ts";
import { nextAfterQa } from "../report/qa.ts";
import { releaseRows } from "../report/release.ts";
import { cell, hang, type Line, type Span, type Tone, widthOf } from "./view/line.ts";
import { columnsOf, print } from "./view/terminal.ts";

const REASONS_SHOWN = 20;
const LONGEST_REASON = 400;

export const STATUS_TONES: Record<RunState["status"], Tone> = {
  running: "cyan",
  paused: "yellow",
  approved: "green",
  rejected: "red",
  failed: "red",
};

/** The release summary, the verdict, and what to type next. */
export function summaryLines(state: RunState, columns: number): Line[] {
  const { status, ended, charter, source } = state;
  const verdict = ended === "done" && status === "approved" ? ended : status;
  const rows = releaseRows(state);
  const titleWidth = Math.max(...rows.map(([title]) => widthOf([title])));
  const title: Line = [
    ["bold", source.title],
    " ",
    ["dim", `(${charter.errandsOnly ? charter.run : branchOf(charter.run)})`],
  ];
  const reasons = [...state.reasons, ...(ended ? [] : stuckTasks(state))];
  const more = reasons.length - REASONS_SHOWN;
  const shown = [...reasons.slice(0, REASONS_SHOWN), ...(more > 0 ? [`and ${more} more`] : [])];
  return [
    ...(widthOf(title) <= columns ? [title] : [...hang([], ["bold", source.title], columns), title.slice(2)]),
    ...rows.flatMap(([name, text]) => hang(["  ", ...cell([["dim", name]], titleWidth), "  "], text, columns)),
    [],
    [[["bold", STATUS_TONES[status]], verdict.toUpperCase()], ended && ended !== "done" ? `, and ${ended}` : ""],
    ...shown.flatMap((reason) => hang(["  - "], reason, columns)),
    ...(ended ? [] : nextLines(state, columns)),
  ];
}

export function printRun(state: RunState, stream: NodeJS.WriteStream): void {
  print(stream, summaryLines(state, columnsOf(stream)));
}

/** A pause for another cause, such as the cap, does not name them. */
function stuckTasks(state: RunState): string[] {
  const said = state.reasons.join("\n");
  return (["parked", "failed"] as const).flatMap((status) =>
    tasksWith(state, status).flatMap(({ task, reason = "" }) => {
      const lead = `Task ${task.id} ${status === "parked" ? "needs a person:" : "failed."}`;
      return said.includes(lead) ? [] : `${lead} ${oneLine(reason, LONGEST_REASON)}`;
    }),
  );
}

/** A command is never broken across lines, so that it can be copied. */
export function nextLines(state: RunState, columns: number): Line[] {
  const label: Span = ["bold", "Next: "];
  const line: Line = [label, ["cyan", nextCommand(state)]];
  if (widthOf(line) <= columns) return [line];
  return nextCommands(state).map((command, row) => [row === 0 ? label : ["dim", "  or: "], ["cyan", command]]);
}

export function nextCommand(state: RunState): string {
  const commands = nextCommands(state);
  return commands.length > 1 ? `${commands.slice(0, -1).join(", ")} or ${commands.at(-1)}` : commands.join("");
}

function nextCommands(state: RunState): string[] {
  const { status, next, history } = state;
  if (status === "running") return ["slipway status --watch", "slipway logs -f"];
  if (status === "paused") return [next ?? "slipway resume"];
  if (state.charter.verifies) return [nextAfterQa(state)];
  if (status === "approved")
    return [history.length > 0 ? "slipway diff, then slipway close" : "nothing; all of it was done already"];
  const partial = history.length > 0 ? ["slipway close --partial"] : [];
  return ["slipway resume --retry", 'slipway revise "…"', ...partial, "slipway discard"];
}
