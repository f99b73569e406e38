// What has proved each criterion before, so that nobody pays a model to prove it again.
import type { Verification } from "../../core/charter.ts";
import type { Story } from "../../core/evidence.ts";
import { labelOf } from "../../core/gate.ts";
import type { Criterion } from "../../core/work.ts";
import { isStoryOf } from "../../steps/qa-stories.ts";
import { readableRuns } from "../../store/runs.ts";

type Known = Verification["known"][number];

/** The criteria, with one more for each kept story that belongs to none of them, and what is known of each. */
export function knownProofs(
  root: string,
  backlog: { path?: string; criteria: Criterion[] },
  stories: Story[],
): Array<{ criterion: Criterion; known: Known }> {
  const entries = new Map(
    backlog.criteria.map((criterion) => [
      criterion.id,
      { criterion, known: { criterion: criterion.id, stories: [] } as Known },
    ]),
  );
  for (const story of stories) {
    const { id, criterion, title } = story;
    const entry = entries.get(criterion);
    if (entry && isStoryOf(story, entry.criterion, backlog.path)) entry.known.stories.push(id);
    else entries.set(id, { criterion: { id, text: title }, known: { criterion: id, stories: [id] } });
  }
  for (const run of readableRuns(root)) {
    for (const [id, earlier] of run.criteria) {
      const { criterion, known } = entries.get(id) ?? {};
      if (!known || criterion?.text !== earlier.criterion.text || labelOf(earlier) !== "proved") continue;
      const proof = [earlier.report?.proof, earlier.proof].find((one) => one?.by === "test");
      // What a run has built and not merged is not in the project, so its tests and stories say nothing of it.
      if (proof && (run.ended === "closed" || run.charter.verifies)) known.test ??= proof.what;
      if (run.charter.verifies && run.ended !== "closed" && known.stories.length === 0)
        known.steps ??= earlier.report?.story?.steps;
    }
  }
  return [...entries.values()];
}
