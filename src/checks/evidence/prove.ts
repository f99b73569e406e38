import { type Check, isTestCheck } from "../../core/evidence.ts";
import { tail } from "../../core/text.ts";
import { SetupError } from "../../workspace/lanes/setup-error.ts";
import type { ExecResult } from "../../workspace/types.ts";
import { Lab, setupCause } from "./lab.ts";
import { fullNameOf, testsNamed } from "./test-names.ts";
import type { Bench, CommandProof } from "./types.ts";

interface Span {
  before: string;
  after: string;
  /** The build among them runs first, in each checkout. */
  checks?: Check[];
}

/** One proof for each command, in order, from two checkouts in all. */
export async function proveCommands(
  bench: Bench,
  { commands, before, after, checks = [] }: Span & { commands: string[] },
): Promise<CommandProof[]> {
  if (commands.length === 0) return [];
  const lab = new Lab(bench, checks);
  const options = { timeoutSeconds: bench.config.checkTimeoutSeconds, signal: bench.signal };
  const runAt = (commit: string) =>
    lab
      .withBuilt(commit, async (place) => {
        const results: ExecResult[] = [];
        for (const command of commands) results.push(await place.exec(command, options));
        return results;
      })
      .catch((error) => (error instanceof SetupError ? error : Promise.reject(error)));
  const [old, now] = await Promise.all([runAt(before), runAt(after)]);
  if (now instanceof SetupError) return commands.map(() => ({ result: "fails", output: setupCause(now) }));
  return now.map(({ exitCode, timedOut, stdout, stderr }, index) => {
    const output = tail([stdout, stderr, timedOut ? "It timed out." : ""].join("\n").trim(), 2000);
    if (exitCode !== 0) return { result: "fails", output };
    // A checkout that could not be set up has not shown the command failing.
    return { result: old instanceof SetupError || old[index]?.exitCode === 0 ? "passes-anyway" : "proved", output };
  });
}

/** The one test that a model means by `name`, if the engine sees it pass at this commit. */
export async function findPassingTest(
  bench: Bench,
  { commit, checks, name }: { commit: string; checks: Check[]; name: string },
): Promise<string | undefined> {
  const lab = new Lab(bench, checks);
  const results = await lab.run(commit, lab.checks.filter(isTestCheck));
  const [test, ...others] = testsNamed(
    name,
    [...results.values()].flatMap(({ tests = [] }) => tests),
  );
  const isClear = test && others.every((other) => fullNameOf(other) === fullNameOf(test));
  return isClear && [test, ...others].every(({ status }) => status === "passed") ? fullNameOf(test) : undefined;
}
