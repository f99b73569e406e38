// QA's word is only a claim. The engine runs what it hands in, and labels each criterion by what came of that.
import type { Output } from "../agents/outputs.ts";
import { type Bench, findPassingTest, proveCommands } from "../checks/evidence/index.ts";
import { replayStories } from "../checks/stories/replay.ts";
import { storyProblem } from "../checks/stories/validate.ts";
import type { CriterionReport } from "../core/events.ts";
import type { Story, StoryResult } from "../core/evidence.ts";
import type { RunState } from "../core/state.ts";
import type { StepOf } from "../core/steps.ts";
import { clip, firstLine } from "../core/text.ts";
import { benchOf, type StepContext } from "./context.ts";

type Claim = Output<"qa">["criteria"][number];

const WORST_FIRST = ["fail", "unverified", "pass"];

export async function verifyClaims(
  context: StepContext,
  { criteria, commit }: Pick<StepOf<"review">, "criteria" | "commit">,
  claims: Claim[],
): Promise<CriterionReport[]> {
  const { state } = context;
  const bench = await benchOf(context);
  const sorted = claims.toSorted((a, b) => WORST_FIRST.indexOf(a.result) - WORST_FIRST.indexOf(b.result));
  const answered = criteria.map(
    (id): Claim =>
      sorted.find((claim) => claim.id.trim() === id) ?? { id, result: "unverified", evidence: "QA left it out." },
  );
  const reports = answered.map(
    ({ result, evidence }, index): CriterionReport => ({
      id: criteria[index] as string,
      result,
      evidence: clip(evidence, 4000),
    }),
  );
  const passes = reports.flatMap((report, index) =>
    report.result === "pass" ? [{ report, claim: answered[index] as Claim }] : [],
  );

  // The strongest proof is written last.
  for (const { report, claim } of passes) {
    const what = claim.test && (await findPassingTest(bench, { commit, checks: state.checks, name: claim.test }));
    if (what) report.proof = { by: "test", what, commit };
  }
  await runCommands(bench, state, commit, passes);
  await runStories(bench, state, commit, passes);
  return reports;
}

type Passes = Array<{ report: CriterionReport; claim: Claim }>;

async function runCommands(bench: Bench, state: RunState, commit: string, passes: Passes): Promise<void> {
  const given = passes.filter(({ claim }) => claim.command?.trim());
  if (given.length === 0) return;
  const commands = given.map(({ claim }) => claim.command as string);
  const proofs = await proveCommands(bench, { commands, before: state.charter.base, after: commit });
  for (const [index, { result, output }] of proofs.entries()) {
    const [{ report }, what] = [given[index] as Passes[number], commands[index] as string];
    if (result === "proved") report.proof ??= { by: "command", what, commit };
    else if (result === "fails") doubt(report, `its command fails in a clean checkout: ${what}\n${output}`);
    else report.notes = ["QA's command passes without the change too, so it proves nothing."];
  }
}

async function runStories(bench: Bench, state: RunState, commit: string, passes: Passes): Promise<void> {
  const given = passes.flatMap(({ report, claim }) => {
    if (!claim.story || report.result !== "pass") return [];
    const problem = storyProblem(claim.story);
    if (problem) report.notes = [`QA's story was not kept: ${problem}`];
    return problem ? [] : [{ report, story: storyOf(state, report.id, claim.story) }];
  });
  const results = await replayAt(
    bench,
    commit,
    given.map(({ story }) => story),
  );
  for (const { report, story } of given) {
    const result = results.find(({ id }) => id === story.id) as StoryResult;
    report.screenshots = result.screenshots;
    report.notes = [
      ...result.consoleErrors.map((text) => `Console error: ${text}`),
      ...result.failedRequests.map((text) => `Failed request: ${text}`),
    ];
    if (result.status === "passed") Object.assign(report, { story, proof: { by: "story", what: story.id, commit } });
    else
      doubt(
        report,
        `its story ${result.status === "failed" ? "fails on replay" : "could not be verified"}: ${result.problem}`,
      );
  }
}

export async function replayAt(bench: Bench, commit: string, stories: Story[]): Promise<StoryResult[]> {
  if (stories.length === 0) return [];
  const { config, screenshotDir, signal } = bench;
  return bench.withCheckout(commit, (place) =>
    replayStories(stories, place, { app: config.app, screenshotDir, signal }),
  );
}

function doubt(report: CriterionReport, why: string): void {
  Object.assign(report, { result: "unverified", proof: undefined, evidence: clip(`QA passed it, but ${why}`, 4000) });
}

function storyOf(state: RunState, id: string, steps: Story["steps"]): Story {
  const { criterion, tasks = [] } = state.criteria.get(id) ?? {};
  const paths = new Set(tasks.flatMap((task) => state.tasks.get(task)?.submission?.files ?? []));
  const title = clip(firstLine(criterion?.text ?? id), 200);
  return {
    id: `${state.charter.run}/${id}`,
    criterion: id,
    title,
    source: state.source.backlog?.path,
    steps,
    paths: [...paths],
  };
}
