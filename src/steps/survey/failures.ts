// What is red in the project as it stands, and since when.

import { join } from "node:path";
import type { Lab } from "../../checks/evidence/lab.ts";
import { replayAt } from "../../checks/evidence/stories.ts";
import { fullNameOf, testsWith } from "../../checks/evidence/test-names.ts";
import { storyPath } from "../../checks/stories/files.ts";
import { WHOLE_FILE } from "../../checks/tools/tool.ts";
import type { Check, CheckResult, Diagnostic, Story, TestResult } from "../../core/evidence.ts";
import { unique } from "../../core/lists.ts";
import type { Cause } from "../../core/work.ts";
import { findCause, oncePerCommit, type Probe, type Seen } from "./bisect.ts";

export interface Failure {
  check: Check;
  /** Absent when the check failed as a whole. */
  test?: string;
  error: Diagnostic;
  /** It passed when it was run again. */
  flaky: boolean;
  cause?: Cause;
}

export async function failuresOf(lab: Lab, commit: string, check: Check, result: CheckResult): Promise<Failure[]> {
  if (result.status !== "failed") return [];
  const { repo } = lab.bench;
  const failed = testsWith("failed", result);
  const files = failed.every(({ file }) => file) ? unique(failed.flatMap(({ file }) => file ?? [])) : [];
  const runAt = oncePerCommit(async (at) => {
    const present = new Set(await repo.listFiles(at));
    const only = files.filter((file) => present.has(file));
    if (files.length > 0 && only.length === 0) return undefined;
    return lab.runOne(at, check, { only: only.length > 0 ? only : undefined, fresh: true });
  });
  const trace = async (probe: Probe): Promise<Pick<Failure, "flaky" | "cause">> =>
    (await probe(commit)) === "passes"
      ? { flaky: true }
      : { flaky: false, cause: await findCause(repo, commit, probe) };

  if (failed.length === 0) {
    const error = result.errors[0] ?? { message: result.output.slice(-2000) };
    return [{ check, error, ...(await trace(async (at) => seenOf((await runAt(at))?.status))) }];
  }
  const failures: Failure[] = [];
  for (const test of failed) {
    const error = { message: "It failed.", file: test.file, ...test.error };
    const traced = await trace(async (at) => seenIn(await runAt(at), test));
    failures.push({ check, test: fullNameOf(test), error, ...traced });
  }
  return failures;
}

/** By story id. A story passed at the commit that wrote its file, so none older is tried. */
export async function causesOfStories(lab: Lab, commit: string, stories: Story[]): Promise<Map<string, Cause>> {
  const { repo, screenshotDir } = lab.bench;
  const replay = oncePerCommit((at) => replayAt(lab, at, stories, join(screenshotDir, "earlier")));
  const causes = new Map<string, Cause>();
  for (const [index, { id }] of stories.entries()) {
    const floor = await repo.git(["rev-list", "-1", "--first-parent", commit, "--", storyPath(id)]);
    const cause = await findCause(repo, commit, async (at) => seenOf((await replay(at))[index]?.status), floor);
    if (cause) causes.set(id, cause);
  }
  return causes;
}

/** A file that does not load is reported as one failed test, which stands for all that it holds. */
function seenIn(result: CheckResult | undefined, test: TestResult): Seen {
  const inFile = (result?.tests ?? []).filter(({ file }) => file === test.file);
  if (inFile.some(({ name, status }) => status === "failed" && [test.name, WHOLE_FILE].includes(name))) return "fails";
  const passes = inFile.some(({ name, status }) => status === "passed" && [name, WHOLE_FILE].includes(test.name));
  return passes ? "passes" : "unknown";
}

/** The failure of the test with this label, or of its whole file. */
export function failureOf(failures: Map<string | undefined, Failure>, label: string): Failure | undefined {
  const file = label.split(" › ", 1)[0];
  return failures.get(label) ?? failures.get(fullNameOf({ file, name: WHOLE_FILE, status: "failed" }));
}

function seenOf(status: string | undefined): Seen {
  return status === "passed" ? "passes" : status === "failed" ? "fails" : "unknown";
}
