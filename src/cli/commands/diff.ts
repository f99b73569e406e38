import { styleText } from "node:util";
import type { Charter } from "../../core/charter.ts";
import { EXIT } from "../../core/exit.ts";
import { branchOf } from "../../core/state.ts";
import { dropsBase } from "../../steps/run-branch.ts";
import { pickRun } from "../../store/runs.ts";
import { branchRef } from "../../workspace/git/ref-names.ts";
import { openRepo, type Repo } from "../../workspace/git/repo.ts";
import { plain, printJson, tell } from "../output.ts";
import type { CommonFlags } from "../surface/flags.ts";

const COLOURS = { "+": "green", "-": "red", "@": "cyan" } as const;
/** Whatever the user's git config says. */
const AS_IT_IS = ["--no-color", "--no-ext-diff", "--no-textconv", "--src-prefix=a/", "--dst-prefix=b/"];

export async function diff(name: string | undefined, flags: CommonFlags & { stat?: boolean }): Promise<number> {
  const repo = await openRepo(flags.projectDir ?? ".");
  const { charter, tip, ended } = pickRun(repo.root, name, { orEnded: true });
  const to = (await repo.resolve(branchRef(charter.run))) ?? tip;
  const from = (!ended && (await lastShared(repo, charter, to))) || charter.base;
  const isPiped = !process.stdout.isTTY && !flags.json;
  const form = flags.stat ? ["--stat"] : isPiped ? ["--binary"] : [];
  const { stdout: patch } = await repo.run(["diff", ...AS_IT_IS, ...form, from, to, "--"]);
  if (flags.json) {
    const files = await repo.changes(from, to);
    printJson({ run: charter.run, branch: branchOf(charter.run), from, to, files, diff: patch.toString() });
  } else if (patch.length === 0) tell("Nothing has landed yet.");
  // Through a pipe it stays a patch that applies, byte for byte.
  else process.stdout.write(isPiped ? patch : coloured(plain(patch.toString())));
  return EXIT.ok;
}

/** What a person has merged into the run branch is theirs already. */
async function lastShared(repo: Repo, { base, target }: Charter, ours: string): Promise<string | undefined> {
  const theirs = target && (await repo.resolve(`refs/heads/${target}`));
  if (!theirs || (await dropsBase(repo, base, theirs, ours))) return undefined;
  return repo.git(["merge-base", theirs, ours], { allow: [1] });
}

function coloured(patch: string): string {
  if (!process.stdout.hasColors()) return patch;
  return patch.replace(/^[-+@].*/gm, (line) => styleText(COLOURS[line[0] as keyof typeof COLOURS], line));
}
