// A spec's features, on their way to becoming issues.
import { join } from "node:path";
import { paragraphs } from "../../../core/prompt-parts.ts";
import type { NewWork } from "../../../core/work.ts";
import { isFile } from "../../../store/files.ts";
import { workBeyond, workOf } from "../../file-work.ts";
import { APP_SPEC, readSourceFile, type SourceFile } from "../../source-file.ts";
import type { Opening } from "../open.ts";
import type { Filed } from "./rewording.ts";

/** From `--spec` and `--new-spec`. */
export interface Specs {
  spec?: SourceFile;
  further?: SourceFile;
}

export function unreadNote({ name }: SourceFile): string {
  return `Linear says what to build. To add what is new in ${name}, pass --force-spec.`;
}

export async function usualSpec(root: string): Promise<SourceFile | undefined> {
  const path = [APP_SPEC, `prompts/${APP_SPEC}`].map((name) => join(root, name)).find(isFile);
  return path === undefined ? undefined : readSourceFile(root, path);
}

export function withFeatures(work: NewWork, files: SourceFile[], { input, runs }: Opening): NewWork {
  const taken = runs.filter(({ ended }) => ended === "closed").flatMap(({ source }) => source.taken);
  let known = work;
  for (const { backlog } of files) {
    const isFirst = known.criteria.length + known.sections.length === 0;
    const more = isFirst ? workOf(backlog, input.features) : workBeyond({ ...known, taken }, backlog, input.features);
    known = {
      context: known.context.includes(more.context) ? known.context : paragraphs(known.context, more.context),
      criteria: [...known.criteria, ...more.criteria],
      tasks: [...known.tasks, ...more.tasks],
      sections: [...known.sections, ...more.sections],
      features: known.sections.length === 0 ? more.features : undefined,
    };
  }
  return { ...known, context: paragraphs(input.request, known.context) };
}

/** The file without the features that have an issue. `criterionOf` names the criterion of such an issue. */
export function unfiled(
  file: SourceFile,
  { issues, notes }: Filed,
  criterionOf: (issue: string) => string | undefined,
): SourceFile {
  const filed = (feature: string): string | undefined => criterionOf(issues.get(feature) ?? "");
  const criteria = file.backlog.criteria
    .filter(({ id }) => !filed(id))
    .map((criterion) => ({ ...criterion, depends: criterion.depends?.map((id) => filed(id) ?? id) }));
  return { ...file, warnings: [...file.warnings, ...notes], backlog: { ...file.backlog, criteria } };
}
