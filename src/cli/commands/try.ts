import { once } from "node:events";
import { detectApp } from "../../checks/app/detect.ts";
import { type Serving, serveApp } from "../../checks/app/preview/serve.ts";
import { openShell } from "../../checks/app/preview/shell.ts";
import { treeAt } from "../../checks/tree.ts";
import { UsageError } from "../../core/errors.ts";
import { EXIT } from "../../core/exit.ts";
import { branchOf, type RunState } from "../../core/state.ts";
import { short, some } from "../../core/text.ts";
import { loadConfig } from "../../store/config/load.ts";
import type { Config } from "../../store/config/types.ts";
import { pickRun } from "../../store/runs.ts";
import { branchRef } from "../../workspace/git/ref-names.ts";
import { openRepo, type Repo } from "../../workspace/git/repo.ts";
import { SetupError } from "../../workspace/lanes/setup-error.ts";
import { openWorkspace } from "../../workspace/open.ts";
import { printJson, say, tell } from "../output.ts";
import { configFor } from "../sit.ts";
import type { CommonFlags } from "../surface/flags.ts";

interface TryFlags extends CommonFlags {
  shell?: boolean;
  port?: number;
  sandbox: boolean;
}

export async function tryRun(name: string | undefined, flags: TryFlags): Promise<number> {
  if (flags.shell && flags.json) throw new UsageError("A shell has no JSON to print.", "Leave out --json.");
  if (flags.port !== undefined && flags.port > 65535) throw new UsageError("A port is at most 65535.");
  const repo = await openRepo(flags.projectDir ?? ".");
  const config = configFor(flags) ?? loadConfig(repo.root);
  const state = pickRun(repo.root, name, { orEnded: true });
  const { run } = state.charter;
  const commit = (await repo.resolve(branchRef(run))) ?? state.tip;
  const command = flags.shell ? undefined : await startCommand(repo, config, commit);
  tell(describeReach(state, commit, config, flags));

  const stop = new AbortController();
  const { signal } = stop;
  const stopped = once(signal, "abort").then(() => undefined);
  for (const event of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(event, () => stop.abort());
  const workspace = openWorkspace(repo, config, { onNote: tell });
  try {
    const { place } = await (await workspace.lanes()).acquire({ purpose: "qa", commit, signal });
    if (!command) return (await openShell(place, `(${run}) \\$ `, signal)) ?? EXIT.interrupted;
    const options = { command, app: config.app, port: flags.port ?? place.port, onLog: tell };
    const serving = await Promise.race([serveApp(place, options), stopped]);
    if (!serving) return EXIT.interrupted;
    announce(serving, { run, commit }, flags);
    await Promise.race([serving.ended, stopped]);
    if (!signal.aborted) tell("The app has stopped.");
    return signal.aborted ? EXIT.interrupted : EXIT.failed;
  } catch (error) {
    if (signal.aborted) return EXIT.interrupted;
    throw error instanceof SetupError
      ? new UsageError(error.message, "The work is on the run branch. Mend that, then run `slipway try` again.")
      : error;
  } finally {
    await workspace.close();
  }
}

async function startCommand(repo: Repo, config: Config, commit: string): Promise<string> {
  const command = config.app.start ?? (await detectApp(await treeAt(repo, commit))).start;
  if (command) return command;
  throw new UsageError(
    "The run branch has no app to start: no init.sh, no dev or start script, and no page.",
    "Open a shell in it with `slipway try --shell`, or set app.start in .slipway/config.toml.",
  );
}

/** Whose code this is, and what it can get at. */
function describeReach(state: RunState, commit: string, { sandbox, copy }: Config, { shell }: TryFlags): string {
  const isApproved = state.status === "approved" && commit === state.tip;
  const lines = [
    `${branchOf(state.charter.run)} at ${short(commit)}: ${isApproved ? "approved" : "not approved, so some of it may be unreviewed"}.`,
    "It runs in a throwaway copy. Edits and data made there are not kept.",
    sandbox.enabled
      ? "It is sandboxed as the agents were: it cannot read your checkout or keys, and reaches only package registries and what you have allowed."
      : "There is NO sandbox: it can read, change and send anything that you can.",
    copy.length > 0 && `It can read the files that your config copies: ${some(copy)}.`,
    !shell &&
      "Its pages run in your browser, outside any sandbox, and share cookies with all else on localhost. A private window keeps them apart.",
  ];
  return lines.filter(Boolean).join("\n");
}

function announce({ url, ports }: Serving, about: { run: string; commit: string }, { json }: TryFlags): void {
  for (const { app, local } of ports.filter(({ app, local }) => app !== local))
    tell(
      `Port ${app} cannot be had here, so it is at ${local}. A page that names port ${app} will not reach this app.`,
    );
  if (json) printJson({ ...about, url, ports });
  (json ? tell : say)(`The app is at ${url} until you press Ctrl+C.`);
}
