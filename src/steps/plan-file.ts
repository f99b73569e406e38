// The run's plan.md, which a person may read and edit.
import { copyFileSync, existsSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { draftOf } from "../core/draft.ts";
import type { Happening } from "../core/events.ts";
import { awaitsEditReview } from "../core/spec-edits.ts";
import { renderFeatureList } from "../sources/feature-list-writer.ts";
import { parsePlan, renderPlan } from "../sources/plan-file.ts";
import { refuseErrors } from "../sources/problems.ts";
import { hashOf } from "../store/hash.ts";
import { readTextFile } from "../store/read-file.ts";
import type { Performer, RunContext } from "./context.ts";
import { activeIntake } from "./intake-prompts.ts";
import { specEdits } from "./spec-file.ts";

export function planPath(dir: string): string {
  return join(dir, "plan.md");
}

export const showPlan: Performer<"show-plan"> = async (_, context) => {
  const { state, dir } = context;
  const intake = activeIntake(state);
  const plan = draftOf(state, intake);
  const text = renderPlan(plan, { title: state.source.title, approved: false });
  const notes = [
    keepEarlierPlan(context, text),
    intake.judgement?.ready === false && `The judge is not satisfied: ${intake.judgement.feedback}`,
  ];
  await writeFileAtomic(planPath(dir), text);
  if (state.source.backlog?.generated) {
    await writeFileAtomic(join(dir, "feature_list.json"), Buffer.from(renderFeatureList(plan.criteria)));
  }
  await context.quote(true);
  return [
    ...notes.flatMap((note): Happening[] => (note ? [{ type: "note", text: note }] : [])),
    { type: "plan.shown", hash: hashOf(text) },
  ];
};

export const adopt: Performer<"adopt"> = async (_, context) => {
  const path = planPath(context.dir);
  if (!activeIntake(context.state).shown || !existsSync(path)) return [{ type: "plan.approved" }];
  // The yes covers what is in the file now.
  context.record(...planEdits(context, true));
  context.record(...specEdits(context));
  if (awaitsEditReview(activeIntake(context.state))) return [];
  const text = readTextFile(path).replace(/^approved: false$/m, "approved: true");
  await writeFileAtomic(path, text);
  return [{ type: "plan.approved", hash: hashOf(text) }];
};

/** What a person has changed in the file since Slipway last read or wrote it. */
export function planEdits(
  { state, dir, repo }: Pick<RunContext, "state" | "dir" | "repo">,
  approved = false,
): Happening[] {
  const path = planPath(dir);
  if (!state.planHash || !existsSync(path)) return [];
  const text = readTextFile(path);
  const hash = hashOf(text);
  if (hash === state.planHash) return [];
  const edited = parsePlan(text);
  refuseErrors(relative(repo.root, path), edited.problems, "Mend the plan, then run `slipway resume`.");
  return [{ type: "plan.edited", plan: edited.plan, approved: approved || edited.approved === true, hash }];
}

function keepEarlierPlan({ dir, repo }: RunContext, replacement: string): string | undefined {
  const path = planPath(dir);
  if (!existsSync(path) || readTextFile(path) === replacement) return undefined;
  const kept = join(dir, `plan.${readdirSync(dir).filter((name) => /^plan\.\d+\.md$/.test(name)).length + 1}.md`);
  copyFileSync(path, kept);
  return `The earlier plan is kept in ${relative(repo.root, kept)}.`;
}
