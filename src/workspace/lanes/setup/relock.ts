import { posix } from "node:path";
import type { Repo } from "../../git/repo.ts";
import type { Registry } from "../../types.ts";
import type { Lane } from "../lane.ts";
import { type Layout, readLayout } from "../layout.ts";
import { ECOSYSTEMS, needsCredentials, projectAt } from "./detect.ts";
import { isBerry } from "./node.ts";
import type { SetupCommand } from "./project.ts";
import { runSteps } from "./run.ts";

const NPM = "npm install --package-lock-only --ignore-scripts --no-audit --no-fund";
const BUN = "bun install --lockfile-only --ignore-scripts";
const BERRY = "YARN_ENABLE_IMMUTABLE_INSTALLS=false yarn install --mode=update-lockfile";

/** Each brings a lockfile in line with its manifests, and keeps the pins that still fit. */
const RELOCK: Record<string, string> = {
  "package-lock.json": NPM,
  "npm-shrinkwrap.json": NPM,
  "pnpm-lock.yaml": "pnpm install --lockfile-only --no-frozen-lockfile --ignore-scripts",
  "yarn.lock": "YARN_IGNORE_PATH=1 yarn install --ignore-scripts --non-interactive",
  "bun.lock": BUN,
  "bun.lockb": BUN,
  "uv.lock": "uv lock",
  // Poetry 1 moves every pin without this flag, and Poetry 2 refuses it.
  "poetry.lock": "poetry lock $(poetry lock --help | grep -om1 -e --no-update)",
  "Cargo.lock": "cargo update --workspace",
  "go.sum": "go list -mod=mod -e -deps -test ./... >/dev/null",
};

export async function relock(
  repo: Repo,
  lane: Lane,
  commit: string,
  lockfiles: string[],
  signal?: AbortSignal,
): Promise<string> {
  const layout = await readLayout(repo, commit);
  await runSteps(
    lane.place,
    await Promise.all(lockfiles.map((path) => relockStep(repo, layout, path, lane.place.lends))),
    signal,
  );
  const from = await lane.save();
  // Go keeps indirect dependencies in `go.mod`.
  const paths = new Set(lockfiles.flatMap((path) => [path, path.replace(/go\.sum$/, "go.mod")]));
  const [files, header] = await Promise.all([
    repo.overlay(
      commit,
      [...paths].map((path) => ({ path, from })),
    ),
    repo.git(["log", "-1", "--format=%P%x00%B", commit, "--"]),
  ]);
  const [parents = "", message = ""] = header.split("\0");
  return repo.commitTree(files, parents.split(" ").filter(Boolean), message);
}

async function relockStep(repo: Repo, layout: Layout, lockfile: string, lent: Registry[] = []): Promise<SetupCommand> {
  const [cwd, name] = [posix.dirname(lockfile), posix.basename(lockfile)];
  const command = name === "yarn.lock" && (await isBerry(projectAt(repo, layout, cwd))) ? BERRY : RELOCK[name];
  if (!command) throw new Error(`${lockfile} is not a lockfile that Slipway can regenerate.`);
  const anonymous = !ECOSYSTEMS.some((one) => one.lockfiles.includes(name) && needsCredentials(one, lent));
  return { command, cwd, anonymous };
}
