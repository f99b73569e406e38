import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { UsageError } from "../../core/errors.ts";
import { type BuildInput, readNamed } from "../../engine/open-run.ts";
import { trackerNamed } from "../../sources/trackers/open.ts";
import { projectRoot } from "../../store/runs.ts";
import { sit } from "../sit.ts";
import type { SittingFlags } from "../surface/flags.ts";

interface BuildFlags extends SittingFlags, Omit<BuildInput, "request"> {
  context?: string;
  maxIterations?: number;
}

export async function build(argument: string | undefined, flags: BuildFlags): Promise<number> {
  const { request, folder, file } = meaningOf(argument);
  const [spec, ...more] = [file, flags.spec, flags.context].filter((name) => name !== undefined);
  if (more.length > 0)
    throw new UsageError(`Both ${spec} and ${more[0]} name the source.`, "Add a further one with --new-spec.");
  const { newSpec, forceSpec, features, size, full, agentsDir, projectDir = folder } = flags;
  const input: BuildInput = { request, spec, newSpec, forceSpec, features, new: flags.new, size, full, agentsDir };
  const { tracker, project, label, issue } = flags;
  Object.assign(input, { tracker, project, label, issue });

  // A mistyped name must not leave a new folder and repository behind.
  const dir = resolve(projectDir ?? ".");
  const isNew = !existsSync(dir) || !existsSync(join(projectRoot(dir), ".git"));
  if (isNew && (spec || newSpec || !trackerNamed(dir, input, () => undefined))) await readNamed(dir, input);
  const iterations = request !== undefined && !spec && !newSpec ? "maxRounds" : "maxSessions";
  return sit(
    { ...flags, projectDir, [iterations]: flags[iterations] ?? flags.maxIterations },
    (orchestrator, options) => orchestrator.build({ ...input, orRoadmap: folder !== undefined }, options),
  );
}

/** `build .` names the project, and `build spec.md` the source, even a missing one. A bare `docs` is a request. */
function meaningOf(argument?: string): { request?: string; folder?: string; file?: string } {
  if (argument === undefined) return {};
  const found = existsSync(argument) ? statSync(argument) : undefined;
  const isOneWord = !/\s/.test(argument);
  if (/\.(md|txt|json|xml)$/i.test(argument) && (found ? found.isFile() : isOneWord)) return { file: argument };
  const isFolder = found ? found.isDirectory() && /^\.|\//.test(argument) : isOneWord && /^\.\.?\//.test(argument);
  return isFolder ? { folder: argument } : { request: argument };
}
