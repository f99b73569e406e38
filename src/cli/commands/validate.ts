import { relative } from "node:path";
import { UsageError } from "../../core/errors.ts";
import { EXIT } from "../../core/exit.ts";
import { count } from "../../core/text.ts";
import { firstError } from "../../sources/inspect.ts";
import { readSource } from "../../sources/read.ts";
import { fileNamed, usualFile } from "../../sources/source-file.ts";
import { templatePath } from "../../sources/templates.ts";
import type { Backlog } from "../../sources/types.ts";
import { projectRoot } from "../../store/runs.ts";
import { printJson, say } from "../output.ts";
import type { CommonFlags } from "../surface/flags.ts";

interface ValidateFlags extends CommonFlags {
  deep?: boolean;
  envFile?: string;
}

/** Says whether a file can be built from. It needs no repository, and calls a model only with `--deep`. */
export async function validate(name: string | undefined, options: ValidateFlags): Promise<number> {
  const root = projectRoot(options.projectDir ?? ".");
  const file = name ?? usualName(root);
  const backlog = await readSource(fileNamed(root, file) ?? templatePath(file) ?? file);
  const { format, items, done } = backlog;
  const usable = !firstError(backlog);
  const deep =
    options.deep && usable ? await (await import("./validate-deep.ts")).deepProblems(backlog, options) : undefined;
  const problems = [...backlog.problems, ...(deep?.problems ?? [])];
  if (options.json) printJson({ format, items, done, problems, costUsd: deep?.costUsd });
  else {
    if (usable || items > 0) say(`${file}: ${format}, ${contents(backlog)}`);
    for (const { severity, message, line } of problems)
      say(`${file}${line ? `:${line}` : ""}: ${severity}: ${message}`);
    say(usable ? "It can be built from." : "It cannot be built from.");
  }
  return usable ? EXIT.ok : EXIT.usage;
}

function usualName(root: string): string {
  const path = usualFile(root);
  if (path) return relative(".", path);
  throw new UsageError(`There is no spec or backlog under a usual name in ${root}.`, "Name it: slipway validate FILE");
}

function contents({ entry, items, done, sections }: Backlog): string {
  if (entry === "specify") return `prose in ${count(sections.length, "section")}, to be expanded into criteria`;
  return `${count(items, "item")}, ${done} done`;
}
