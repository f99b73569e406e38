import type { Check } from "../../core/evidence.ts";
import { detectChecks } from "../detect.ts";
import type { Segment } from "./segments.ts";
import { isManifestPath } from "./test-files.ts";
import { isTestCheck } from "./test-names.ts";
import type { Bench } from "./types.ts";

/** Checks that the head has and the run does not. A person who lists the checks gets exactly those. */
export async function detectNewChecks({ repo, config }: Bench, segment: Segment, checks: Check[]): Promise<Check[]> {
  const mayAdd = segment.works.some(
    ({ files, settings }) =>
      settings.tests.length + settings.rules.length > 0 || files.some(({ path }) => isManifestPath(path)),
  );
  if (config.checks || (!mayAdd && checks.some(isTestCheck))) return [];
  const files = await repo.listFiles(segment.head);
  const found = await detectChecks({ files, read: (path) => repo.readFile(segment.head, path) });
  const isKnown = (check: Check) =>
    config.waive.includes(check.name) ||
    checks.some(({ name, command, cwd }) => name === check.name || (command === check.command && cwd === check.cwd));
  return found.filter((check) => !isKnown(check));
}
