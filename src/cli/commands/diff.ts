import { styleText } from "node:util";
import { branchOf } from "../../core/state.ts";
import { branchRef } from "../../steps/ref-names.ts";
import { pickRun } from "../../store/runs.ts";
import { openRepo } from "../../workspace/git/repo.ts";
import { EXIT } from "../exit.ts";
import { plain, printJson, tell } from "../output.ts";
import type { CommonFlags } from "../surface/flags.ts";

const COLOURS = { "+": "green", "-": "red", "@": "cyan" } as const;

export async function diff(name: string | undefined, flags: CommonFlags & { stat?: boolean }): Promise<number> {
  const repo = await openRepo(flags.projectDir ?? ".");
  const { charter, tip, ended } = pickRun(repo.root, name, { orEnded: true });
  const to = (await repo.resolve(branchRef(charter.run))) ?? tip;
  // What a person has merged into the run branch is theirs already.
  const theirs = !ended && charter.target && (await repo.resolve(`refs/heads/${charter.target}`));
  const from = (theirs && (await repo.git(["merge-base", theirs, to], { allow: [1] }))) || charter.base;
  const patch = await repo.git([
    "diff",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    ...(flags.stat ? ["--stat"] : []),
    from,
    to,
    "--",
  ]);
  if (flags.json)
    printJson({
      run: charter.run,
      branch: branchOf(charter.run),
      from,
      to,
      files: await repo.changes(from, to),
      diff: patch,
    });
  else if (!patch) tell("Nothing has landed yet.");
  // Through a pipe it stays a patch that applies.
  else process.stdout.write(`${process.stdout.isTTY ? coloured(plain(patch)) : patch}\n`);
  return EXIT.ok;
}

function coloured(patch: string): string {
  if (!process.stdout.hasColors()) return patch;
  return patch.replace(/^[-+@].*/gm, (line) => styleText(COLOURS[line[0] as keyof typeof COLOURS], line));
}
