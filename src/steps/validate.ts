// The engine's own run of a goal's validate commands.

import type { GoalState, Validation, Yardstick } from "../core/goal.ts";
import { unique } from "../core/lists.ts";
import { type Write, writeCommit } from "../workspace/git/overlay.ts";
import type { Repo } from "../workspace/git/repo.ts";
import type { ExecResult } from "../workspace/types.ts";
import { benchOf, type Performer } from "./context.ts";

const OUTPUT_KEPT = 2000;

export const validate: Performer<"validate"> = async ({ commit }, context) => {
  const { repo, config, state, signal } = context;
  const yardstick = (state.goal as GoalState).yardstick as Yardstick;
  const [bench, restored] = await Promise.all([benchOf(context), withScriptsAsFixed(repo, commit, yardstick)]);
  const results: Validation["results"] = [];
  await bench.withCheckout(restored, async (place) => {
    // In order and in one checkout, since one command may build what the next one tests.
    for (const command of yardstick.commands) {
      const result = await place.exec(`set -e\n${command}`, { timeoutSeconds: config.checkTimeoutSeconds, signal });
      results.push({ command, passed: result.exitCode === 0, output: describeResult(result) });
    }
  });
  return [{ type: "goal.validated", validation: { commit, results } }];
};

/** A commit that is only checked out, and never reaches the run branch. */
async function withScriptsAsFixed(repo: Repo, commit: string, { files, scripts }: Yardstick): Promise<string> {
  const writes = files.map(
    ({ path, text, executable }): Write => ({ path, content: text, mode: executable ? "100755" : "100644" }),
  );
  for (const [path, text] of await repo.readFiles(commit, unique(scripts.map(({ manifest }) => manifest)))) {
    const manifest = JSON.parse(text);
    const fixed = scripts.filter(
      (script) => script.manifest === path && manifest.scripts?.[script.name] !== script.text,
    );
    if (fixed.length === 0) continue;
    manifest.scripts = { ...manifest.scripts, ...Object.fromEntries(fixed.map(({ name, text }) => [name, text])) };
    writes.push({ path, content: `${JSON.stringify(manifest, null, 2)}\n` });
  }
  return writes.length > 0 ? writeCommit(repo, { parent: commit, message: "Validate the goal", writes }) : commit;
}

function describeResult({ exitCode, timedOut, stdout, stderr, refusedHosts }: ExecResult): string {
  return [
    timedOut ? "It ran out of time." : `Exit code ${exitCode ?? "none"}.`,
    refusedHosts.length > 0 && `The sandbox refused ${refusedHosts.join(", ")}. A person can run \`slipway allow\`.`,
    ...[stdout, stderr].map((text) => text.trim().slice(-OUTPUT_KEPT)),
  ]
    .filter(Boolean)
    .join("\n");
}
