// An old red test blocks nothing, but getting rid of it is not mending it.
import type { TestResult } from "../../core/evidence.ts";
import { WHOLE_FILE } from "../tools/tool.ts";
import type { Fault } from "./faults.ts";
import { renamesOf, succeeds } from "./refactors.ts";
import { type Trial, testFault } from "./regressions.ts";
import type { Segment } from "./segments.ts";
import { casesOf } from "./test-cases.ts";
import { fullNameOf, testsWith } from "./test-names.ts";
import { touches, type Work } from "./work.ts";

export function findHiddenFailures({ works }: Segment, trials: Trial[]): Fault[] {
  const now = trials.flatMap(({ after }) => after.tests ?? []);
  const running = now.filter(({ status }) => status !== "skipped");
  const [labels, files] = [new Set(running.map(fullNameOf)), new Set(running.map(({ file }) => file))];
  const skipped = new Set(now.filter(({ status }) => status === "skipped").map(fullNameOf));
  const settings = works.flatMap((work) => work.settings.tests.map(({ path }) => path));
  return trials.flatMap(({ check, before }) =>
    testsWith("failed", before).flatMap((test): Fault[] => {
      if (labels.has(fullNameOf(test))) return [];
      const editor = works.find((work) => touches(work, test.file));
      // A failure that was no test's own, such as a hook's, goes when it is mended.
      const isLeftOut = test.name !== WHOLE_FILE && settings.length > 0 && !files.has(test.file);
      const isHidden = skipped.has(fullNameOf(test)) || (editor ? wasRemoved(test, editor, running) : isLeftOut);
      if (!isHidden) return [];
      const fault = testFault("hidden-failure", check, test);
      return [{ ...fault, owner: editor?.entry.task, aliases: [...(fault.aliases ?? []), ...settings] }];
    }),
  );
}

function wasRemoved(test: TestResult, work: Work, running: TestResult[]): boolean {
  const olds =
    test.name === WHOLE_FILE ? work.oldCases.filter(({ file }) => file === test.file) : casesOf(test, work.oldCases);
  const heirs = running.flatMap((one) => casesOf(one, work.newCases));
  const renames = renamesOf(work);
  const survives = olds.some((old) => heirs.some((heir) => heir.title === old.title || succeeds(heir, old, renames)));
  return olds.length > 0 && !survives;
}
