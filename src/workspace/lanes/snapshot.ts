import { lstatSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { within } from "../git/paths.ts";
import type { Repo } from "../git/repo.ts";
import { copyIndex, removeTree } from "./files.ts";
import type { Slot } from "./slot.ts";
import { indexOf, inLane } from "./worktree.ts";

/** As if they were in a `.gitignore`. The project's own can take one back with `!`. */
export const FORGOTTEN = [
  "node_modules",
  ".venv",
  "__pycache__/",
  ".pytest_cache/",
  ".mypy_cache/",
  ".ruff_cache/",
  "*.egg-info/",
];

/** The agent runtime's own sandbox mounts over these names, and a hard kill leaves them behind as empty files. */
const PLACEHOLDER =
  /(^|\/)(\.(gitconfig|gitmodules|bashrc|bash_profile|zshrc|zprofile|profile|ripgreprc|mcp\.json|vscode|idea|claude)|\.claude\/(commands|agents))$/;

/** Writes the lane's files as a tree. It starts from the lane's commit each time, so a file ignored since drops out. */
export async function snapshot(repo: Repo, slot: Slot): Promise<string> {
  await copyIndex(indexOf(slot, "base"), indexOf(slot, "work"));
  const options = inLane(repo, slot, "work");
  const [status, untracked] = await Promise.all([
    repo.run(["diff-files", "--name-status", "--no-renames", "--ignore-submodules=all", "-z"], options),
    listUntracked(repo, slot),
  ]);
  const changed = splitPaths(status.stdout);
  const withStatus = (wanted: (status: string) => boolean) =>
    changed.filter((path, i) => i % 2 === 1 && wanted(String(changed[i - 1])) && !isSlipways(String(path)));
  const update = async (flags: string[], paths: Buffer[]) => {
    const input = Buffer.concat(paths.flatMap((path) => [path, Buffer.of(0)]));
    if (paths.length > 0) await repo.git(["update-index", ...flags, "-z", "--stdin"], { ...options, input });
  };
  await update(
    ["--force-remove"],
    withStatus((status) => status === "D"),
  );
  await update(["--add", "--remove", "--replace"], [...withStatus((status) => status !== "D"), ...untracked]);
  return repo.git(["write-tree"], options);
}

async function listUntracked(repo: Repo, slot: Slot): Promise<Buffer[]> {
  const excludes = join(slot.records, "excludes");
  await writeFile(excludes, FORGOTTEN.join("\n"));
  const args = ["ls-files", "--others", "--exclude-standard", `--exclude-from=${excludes}`, "-z"];
  const isLanes = within([...slot.made, ...(slot.state.copied ?? [])]);
  const isPlaceholder = (path: string) =>
    PLACEHOLDER.test(path) && !lstatSync(join(slot.dir, path), { throwIfNoEntry: false })?.size;
  const found = splitPaths((await repo.run(args, inLane(repo, slot, "work"))).stdout).filter((bytes) => {
    const path = String(bytes);
    return !isLanes(path) && !isSlipways(path) && !isPlaceholder(path);
  });
  // A scaffolding tool's `git init` shows as a folder. Its files are the work; as a submodule they would be lost.
  const nested = found.filter((path) => String(path).endsWith("/"));
  if (nested.length === 0) return found;
  for (const path of nested) await removeTree(Buffer.concat([Buffer.from(`${slot.dir}/`), path, Buffer.from(".git")]));
  return listUntracked(repo, slot);
}

function isSlipways(path: string): boolean {
  // In any letter case, which is all the same to macOS.
  return /^\.slipway(\/|$)/i.test(path);
}

/** Paths stay bytes, because a name need not be text. */
function splitPaths(output: Buffer): Buffer[] {
  const paths = output.toString("latin1").split("\0").filter(Boolean);
  return paths.map((path) => Buffer.from(path, "latin1"));
}
