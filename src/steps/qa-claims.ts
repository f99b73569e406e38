// QA's word is only a claim. The engine runs what it hands in, and labels each criterion by what came of that.
import type { Output } from "../agents/outputs.ts";
import { type Bench, findPassingTest, proveCommands } from "../checks/evidence/index.ts";
import { Lab } from "../checks/evidence/lab.ts";
import { storyProblem } from "../checks/stories/validate.ts";
import type { Story, StoryResult } from "../core/evidence.ts";
import type { CriterionReport } from "../core/results.ts";
import { commitAt } from "../core/review.ts";
import type { RunState } from "../core/state.ts";
import type { StepOf } from "../core/steps.ts";
import { clip } from "../core/text.ts";
import { tasksCovering } from "../core/tracker.ts";
import { benchOf, type StepContext } from "./context.ts";
import { passingAt, replayNotes, replayTwice, storyOf } from "./qa-stories.ts";

type Claim = Output<"qa">["criteria"][number];
type Pass = { report: CriterionReport; claim: Claim };

interface Trial {
  bench: Bench;
  state: RunState;
  commit: string;
  /** A commit without the features. What passes there too proves nothing. */
  control: string;
}

const WORST_FIRST = ["fail", "unverified", "pass"];
const KEEPS_BEHAVIOUR = ["refactor", "test", "docs"];

export async function verifyClaims(
  context: StepContext,
  { criteria, commit, from }: Pick<StepOf<"review">, "criteria" | "commit" | "from">,
  claims: Claim[],
): Promise<CriterionReport[]> {
  const { state, repo } = context;
  const sorted = claims.toSorted((a, b) => WORST_FIRST.indexOf(a.result) - WORST_FIRST.indexOf(b.result));
  const answers = criteria.map((id): Pass => {
    const claim = sorted.find((one) => one.id.trim() === id) ?? {
      id,
      result: "unverified",
      evidence: "QA left it out.",
    };
    return { claim, report: { id, result: claim.result, evidence: clip(claim.evidence, 4000) } };
  });
  const passes = answers.filter(({ report }) => report.result === "pass");
  const first = Math.min(
    from,
    ...criteria.flatMap((id) => tasksCovering(state, id).map(({ landing }) => landing ?? from)),
  );
  // Nobody knows when a project that is only verified got a feature, but one with no files has none.
  const control = state.charter.verifies ? await repo.emptyCommit() : (commitAt(state, first) as string);
  const trial = { bench: await benchOf(context), state, commit, control };

  // As proof, a story outranks a test, and a test a command.
  await findTests(trial, passes);
  if (!state.charter.verifies) await runCommands(trial, passes);
  if (!trial.bench.config.waive.includes("stories")) await runStories(trial, passes);
  return answers.map(({ report }) => report);
}

async function findTests({ bench, state, commit, control }: Trial, passes: Pass[]): Promise<void> {
  for (const { report, claim } of passes) {
    const name = claim.test?.trim();
    if (!name) continue;
    const passing = (at: string) => findPassingTest(bench, { commit: at, checks: state.checks, name });
    const what = await passing(commit);
    if (!what) note(report, `QA names a test that the engine did not see pass: ${clip(name, 200)}`);
    else if (isNewBehaviour(state, report.id) && (await passing(control))) passesAnyway(report, "test");
    else report.proof = { by: "test", what, commit };
  }
}

async function runCommands({ bench, state, commit, control }: Trial, passes: Pass[]): Promise<void> {
  const given = passes.filter(({ claim }) => claim.command?.trim());
  const commands = given.map(({ claim }) => claim.command as string);
  const proofs = await proveCommands(bench, { commands, before: control, after: commit, checks: state.checks });
  for (const [index, { result, output }] of proofs.entries()) {
    const [{ report }, what] = [given[index] as Pass, commands[index] as string];
    if (result === "proved") report.proof ??= { by: "command", what, commit };
    else if (result === "fails") doubt(report, `its command fails in a clean checkout: ${what}\n${output}`);
    else passesAnyway(report, "command");
  }
}

async function runStories({ bench, state, commit, control }: Trial, passes: Pass[]): Promise<void> {
  const { verifies } = state.charter;
  const given = passes.flatMap(({ report, claim }) => {
    // A command is kept as a story too, so that it joins the ratchet, unless a test holds the criterion there already.
    const isProved = !claim.story?.length && report.proof?.by === "command" && !state.criteria.get(report.id)?.proof;
    const steps = claim.story?.length ? claim.story : (isProved || verifies) && commandSteps(claim.command);
    if (!steps || report.result !== "pass") return [];
    const problem = storyProblem(steps);
    if (problem) note(report, `QA's story was not kept: ${problem}`);
    return problem ? [] : [{ report, isProved, story: storyOf(state, report.id, steps) }];
  });
  const toControl = given.filter(({ report, isProved }) => !isProved && (verifies || isNewBehaviour(state, report.id)));
  const [results, passAnyway] = await Promise.all([
    replayTwice(
      new Lab(bench, state.checks),
      commit,
      given.map(({ story }) => story),
    ),
    passingAt(
      new Lab(bench, verifies ? [] : state.checks),
      control,
      toControl.map(({ story }) => story),
    ),
  ]);
  for (const { report, story, isProved } of given) {
    const result = results.get(story.id) as StoryResult;
    const { notes, ...replay } = replayNotes(result);
    Object.assign(report, replay);
    note(report, ...notes);
    if (isProved) report.story = result.status === "passed" ? story : undefined;
    else if (result.status === "failed") doubt(report, `its story fails on replay: ${result.problem}`);
    else if (result.status === "unverified") doubt(report, `its story could not be verified: ${result.problem}`);
    else if (passAnyway.has(story.id)) passesAnyway(report, "story");
    else Object.assign(report, { story, proof: { by: "story", what: story.id, commit } });
  }
}

function commandSteps(command = ""): Story["steps"] | undefined {
  if (!command.trim()) return undefined;
  return [
    { action: "run", target: command },
    { action: "expectStatus", value: "0" },
  ];
}

/** Otherwise the criterion held before, and its proof is meant to pass there too. */
function isNewBehaviour(state: RunState, id: string): boolean {
  return tasksCovering(state, id).some(
    ({ task, submission }) => Boolean(submission?.files.length) && !KEEPS_BEHAVIOUR.includes(task.kind ?? ""),
  );
}

function note(report: CriterionReport, ...notes: string[]): void {
  report.notes = [...(report.notes ?? []), ...notes];
}

function passesAnyway(report: CriterionReport, what: string): void {
  note(report, `QA's ${what} passes without the feature too, so it proves nothing.`);
}

function doubt(report: CriterionReport, why: string): void {
  Object.assign(report, { result: "unverified", proof: undefined, evidence: clip(`QA passed it, but ${why}`, 4000) });
}
