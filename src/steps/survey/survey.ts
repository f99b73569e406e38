// The baseline of a run that only verifies: all that can be known with no model.
import { takeBaseline } from "../../checks/evidence/index.ts";
import { Lab } from "../../checks/evidence/lab.ts";
import { summarizeStories } from "../../checks/evidence/stories.ts";
import { fullNameOf, testsWith } from "../../checks/evidence/test-names.ts";
import type { Verification } from "../../core/charter.ts";
import { UsageError } from "../../core/errors.ts";
import type { CheckSummary, Story, StoryResult } from "../../core/evidence.ts";
import type { CriterionReport } from "../../core/results.ts";
import { clip, short } from "../../core/text.ts";
import type { Cause, Finding } from "../../core/work.ts";
import { checksAt } from "../baseline.ts";
import { benchOf, type Performer } from "../context.ts";
import { replayNotes, replayTwice, storyOf } from "../qa-stories.ts";
import { describeCause } from "./bisect.ts";
import { causesOfStories, type Failure, failureOf, failuresOf } from "./failures.ts";

/** The role under which the engine's own observations are recorded. */
const CHECKS = "checks";

interface Seen {
  commit: string;
  replays: Map<string, StoryResult>;
  causes: Map<string, Cause>;
  passedTests: Set<string>;
  failures: Map<string | undefined, Failure>;
}

export const survey: Performer<"baseline"> = async (_, context) => {
  const { repo, config, state } = context;
  const { base: commit, verifies } = state.charter;
  const { regression, known } = verifies as Verification;
  const [bench, { checks, stories: all }] = await Promise.all([benchOf(context), checksAt(repo, config, commit)]);
  const wanted = new Set(known.flatMap(({ stories }) => stories));
  const kept = all.filter(({ id }) => wanted.has(id));
  const carried = new Map(
    known.flatMap(({ criterion, steps }) => (steps ? [[criterion, storyOf(state, criterion, steps)]] : [])),
  );
  if (checks.length + kept.length === 0 && (regression || state.criteria.size === 0)) {
    throw new UsageError("There is nothing to verify: no checks, and no kept stories.", "Give a backlog with --spec.");
  }

  const lab = new Lab(bench, checks);
  const [{ summaries, problems }, replays] = await Promise.all([
    takeBaseline(bench, { commit, checks, stories: [] }),
    replayTwice(lab, commit, [...kept, ...carried.values()]),
  ]);
  const keptResults = kept.flatMap(({ id }) => replays.get(id) ?? []);
  const stuck = keptResults.find(({ status }) => status === "unverified");
  if (stuck) problems.push(`Could not verify story ${stuck.id}: ${stuck.problem}`);
  if (problems.length > 0) throw new UsageError(problems.join("\n"), "Nothing has been spent.");

  const results = await lab.run(commit);
  const having = (status: string): Story[] => kept.filter(({ id }) => replays.get(id)?.status === status);
  if (having("failed").length > 0 || summaries.some(({ status }) => status === "failed")) {
    context.record({ type: "note", text: "Something fails. Looking for the commit at which it began to." });
  }
  const [causes, ...byCheck] = await Promise.all([
    causesOfStories(lab, commit, having("failed")),
    ...lab.checks.map((check) => {
      const result = results.get(check.name);
      return result ? failuresOf(lab, commit, check, result) : [];
    }),
  ]);
  const failures = byCheck.flat();
  const seen: Seen = {
    commit,
    replays,
    causes,
    passedTests: new Set([...results.values()].flatMap((result) => testsWith("passed", result).map(fullNameOf))),
    failures: new Map(failures.map((failure) => [failure.test, failure])),
  };
  if (keptResults.length > 0) summaries.push(summarizeStories(keptResults, []));
  // Without the history, a failure must be taken for a regression.
  const hasHistory = (await repo.git(["rev-parse", "--is-shallow-repository"])) === "false";
  const findings = failures.map((failure) => findingOf(failure, regression && hasHistory));
  const criteria = known.flatMap((entry) => reportOn(entry, carried.get(entry.criterion), seen) ?? []);
  const review = {
    type: "review.finished" as const,
    role: CHECKS,
    from: 0,
    to: 0,
    base: commit,
    commit,
    lookedAt: [],
    lessons: [],
  };
  // Apart, because a finding beside a failed criterion is taken for its explanation.
  const observed = [
    { ...review, criteria: [], findings },
    { ...review, criteria, findings: [] },
  ].filter((one) => one.criteria.length + one.findings.length > 0);
  return [
    { type: "baseline.taken", checks, summaries: summaries.map(withoutExcuse), stories: having("passed") },
    ...observed,
  ];
};

/** A build passes over what was red before it. Here that is the very thing to report. */
function withoutExcuse(summary: CheckSummary): CheckSummary {
  return summary.status === "failed" ? { ...summary, notes: [] } : summary;
}

/** Undefined when nothing that the engine can run speaks for the criterion. */
function reportOn(
  { criterion: id, stories, test }: Verification["known"][number],
  carried: Story | undefined,
  { commit, replays, causes, passedTests, failures }: Seen,
): CriterionReport | undefined {
  const played = stories.flatMap((story) => replays.get(story) ?? []);
  const broken = played.find(({ status }) => status === "failed");
  const red = test === undefined ? undefined : failureOf(failures, test);
  const failed = (evidence: string, cause?: Cause): CriterionReport => ({
    id,
    result: "fail",
    evidence: clip([cause && describeCause(cause), evidence].filter(Boolean).join("\n"), 4000),
    cause,
  });
  if (broken)
    return { ...failed(`Story ${broken.id}: ${broken.problem}`, causes.get(broken.id)), ...replayNotes(broken) };
  if (red && !red.flaky) return failed(`${test}: ${red.error.message}`, red.cause);

  const replay = played[0] ?? (carried && replays.get(carried.id));
  if (replay?.status === "passed") {
    const proof = { by: "story", what: replay.id, commit } as const;
    const story = played[0] ? undefined : carried;
    return { id, result: "pass", evidence: "The engine replayed its story.", proof, story, ...replayNotes(replay) };
  }
  if (test === undefined || !(red || passedTests.has(test))) return undefined;
  return { id, result: "pass", evidence: "The engine ran its test.", proof: { by: "test", what: test, commit } };
}

function findingOf({ check, test, error, flaky, cause }: Failure, onlyRegressions: boolean): Finding {
  const what = clip(test ?? `The check ${check.name}`, 250);
  const since = cause ? ` since ${short(cause.commit)} by ${cause.author}` : "";
  return {
    severity: flaky || (onlyRegressions && !cause) ? "low" : "high",
    title: `${what} ${flaky ? "is flaky" : "fails"}${since}`,
    detail: clip(
      `${cause ? describeCause(cause) : flaky ? "It passed when run again." : "It was not seen to pass at an earlier commit."}\n${error.message}`,
      4000,
    ),
    file: error.file,
    line: error.line,
    check: check.name,
    cause,
  };
}
