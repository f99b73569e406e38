// The META issue's summaries, read from the journal, so that a sitting which was killed gets one too.
import { advance, fold } from "../../../core/fold.ts";
import { paragraphs } from "../../../core/prompt-parts.ts";
import { branchOf, type RunState } from "../../../core/state.ts";
import { doneCount } from "../../../core/task-index.ts";
import { count, short, some } from "../../../core/text.ts";
import { code, text } from "../../../report/markdown-text.ts";
import { describeSpend } from "../../../report/usage-text.ts";
import type { Journal } from "../../../store/journal.ts";
import { JournalReader } from "../../../store/journal-reader.ts";

/** A run's earlier sittings never change, so a long journal is not read again at each poll. */
const whileRunning = new WeakMap<Journal, string[]>();

/** One for each sitting that is over, in order. */
export function sittingSummaries(journal: Journal): string[] {
  const isOver = journal.state.status !== "running" || journal.state.ended !== undefined;
  const summaries = (isOver ? undefined : whileRunning.get(journal)) ?? read(journal.dir, isOver);
  if (!isOver) whileRunning.set(journal, summaries);
  return summaries;
}

function read(dir: string, withLast: boolean): string[] {
  const summaries: string[] = [];
  let state: RunState | undefined;
  let start: Start | undefined;
  for (const event of new JournalReader(dir).read()) {
    if (state && event.type === "sitting.started") {
      if (start) summaries.push(summarise(state, start));
      const { usd, unpricedTokens } = state.spend;
      start = { number: summaries.length + 1, landings: state.history.length, usd, unpricedTokens };
    }
    if (state) advance(state, event);
    else state = fold([event]);
  }
  return state && start && withLast ? [...summaries, summarise(state, start)] : summaries;
}

interface Start {
  number: number;
  landings: number;
  usd: number;
  unpricedTokens: number;
}

function summarise(state: RunState, { number, landings, usd, unpricedTokens }: Start): string {
  const spent = { usd: state.spend.usd - usd, unpricedTokens: state.spend.unpricedTokens - unpricedTokens };
  const names = new Map([...state.links.values()].map(({ criterion, name }) => [criterion, name]));
  const tasks = state.history.slice(landings).flatMap(({ task = "" }) => state.tasks.get(task)?.task ?? []);
  const landed = new Set(
    tasks.flatMap(({ id, covers }) => (covers.length > 0 ? covers.map((one) => names.get(one) ?? one) : id)),
  );
  return paragraphs(
    `**Sitting ${number} of ${code(branchOf(state.charter.run))}: ${state.status === "running" ? "cut short" : state.status}**`,
    [
      `Landed: ${text(some([...landed], 50) || "nothing", 2000)}`,
      `So far: ${doneCount(state)} of ${count(state.tasks.size, "task")}, at ${code(short(state.tip))}`,
      `Cost: ${describeSpend(spent)}, and ${describeSpend(state.spend)} in all`,
      ...state.reasons.slice(0, 20).map((reason) => text(reason)),
    ]
      .map((line) => `- ${line}`)
      .join("\n"),
    state.next && `Next: ${code(state.next)}`,
  );
}
