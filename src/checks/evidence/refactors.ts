// Changes to old tests that alter nothing about what they demand.
import { bodyOf, importsOf, mentionsModule, stemOf } from "./imports.ts";
import type { TestCase } from "./test-cases.ts";
import { isCodePath, isTestCasePath } from "./test-files.ts";
import { isName, tokenize } from "./tokens.ts";
import type { ChangedFile, Work } from "./work.ts";

/** Names that the work removed from the product's code, and those that the changed code has now. */
export interface Renames {
  gone: Set<string>;
  present: Set<string>;
}

export function renamesOf(work: Work): Renames {
  const code = work.sources.filter(({ path }) => isCodePath(path));
  const namesAt = (side: "before" | "after") =>
    code.flatMap((file) => tokenize(file.path, file[side] ?? "").filter(isName));
  const present = new Set(namesAt("after"));
  return { present, gone: new Set(namesAt("before").filter((name) => !present.has(name))) };
}

/** Whether `now` is `old` under another name: it calls the same code with the same values, and asserts no less. */
export const succeeds = (now: TestCase, old: TestCase, { gone }: Renames): boolean =>
  now.assertions.length >= old.assertions.length &&
  now.swallows === old.swallows &&
  old.calls.every((name) => now.calls.includes(name) || gone.has(name)) &&
  old.literals.every((literal) => now.literals.includes(literal));

/**
 * Whether an old test fails only because the code that it uses was moved or renamed: its file and the helpers
 * differ in nothing but imports, and names that the product no longer has.
 */
export function followsRefactor(work: Work, renames: Renames, file: string | undefined, loaded: boolean): boolean {
  const involved = work.tests.filter(
    ({ path, status }) => status !== "added" && (path === file || !file || !isTestCasePath(path)),
  );
  if (involved.length === 0 || work.settings.tests.length > 0) return false;
  const counts = involved.map((old) => {
    const heirs = old.status === "deleted" ? work.tests.filter(({ status }) => status === "added") : [old];
    return heirs.map((heir) => countRenames(work, old, heir, renames)).find((count) => count !== undefined);
  });
  return counts.every((count) => count !== undefined) && (!loaded || counts.some(Boolean));
}

/** Undefined when something else differs. Tests added at the end of the file do not count. */
function countRenames(work: Work, old: ChangedFile, heir: ChangedFile, renames: Renames): number | undefined {
  if (!isCodePath(old.path) || importsStandIn(work, heir)) return undefined;
  const [before, after] = [bodyOf(old.path, old.before), bodyOf(old.path, heir.after)];
  const changed = before.flatMap((token, index) =>
    token === after[index] ? [] : [[token, after[index] ?? ""] as const],
  );
  return changed.every(([was, is]) => renames.gone.has(was) && renames.present.has(is)) ? changed.length : undefined;
}

/** A new file among the tests may be a stand-in for the real code, unless it is an old helper that moved. */
function importsStandIn({ tests }: Work, heir: ChangedFile): boolean {
  const imports = importsOf(heir.after).join(" ");
  const moved = tests.filter(({ status }) => status === "deleted").map(({ path }) => stemOf(path));
  const helpers = tests.filter((file) => file !== heir && file.status === "added" && !isTestCasePath(file.path));
  return helpers.some(({ path }) => mentionsModule(imports, path) && !moved.includes(stemOf(path)));
}
