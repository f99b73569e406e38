import { statSync } from "node:fs";
import { UsageError } from "../../core/errors.ts";
import type { BuildInput } from "../../engine/open-run.ts";
import { sit } from "../sit.ts";
import type { SittingFlags } from "../surface/flags.ts";

interface BuildFlags extends SittingFlags, Omit<BuildInput, "request"> {
  context?: string;
  maxIterations?: number;
}

export async function build(argument: string | undefined, flags: BuildFlags): Promise<number> {
  if (flags.spec && flags.context)
    throw new UsageError("--spec and --context both name the source.", "Give one of them.");
  const path =
    argument !== undefined && /^[^\s\0]{1,255}$/.test(argument)
      ? statSync(argument, { throwIfNoEntry: false })
      : undefined;
  // `build .` names the project, and `build spec.md` the source. A bare word such as `docs` stays a request.
  const isFolder = path?.isDirectory() === true && /^\.|\//.test(argument as string);
  const isFile =
    path?.isFile() === true && /\.(md|txt|json|xml)$/i.test(argument as string) && !flags.spec && !flags.context;
  const request = isFolder || isFile ? undefined : argument;
  const spec = isFile ? argument : (flags.spec ?? flags.context);
  const iterations = request !== undefined && !spec ? "maxRounds" : "maxSessions";
  const projectDir = flags.projectDir ?? (isFolder ? argument : undefined);
  const { newSpec, forceSpec, features, size, full, agentsDir } = flags;
  return sit(
    { ...flags, projectDir, [iterations]: flags[iterations] ?? flags.maxIterations },
    (orchestrator, options) =>
      orchestrator.build(
        { request, spec, newSpec, forceSpec, features, new: flags.new, size, full, agentsDir },
        options,
      ),
  );
}
