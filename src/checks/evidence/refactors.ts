// Changes to old tests that alter nothing about what they demand.
import { posix } from "node:path";
import type { TestCase } from "./test-cases.ts";
import { isCodePath, isTestCasePath } from "./test-files.ts";
import { isName, tokenize } from "./tokens.ts";
import type { ChangedFile, Work } from "./work.ts";

const IMPORT =
  /^[ \t]*(?:import\s*\([^)]*\)|import\b[\w\s{},*$]*["'].*|(?:const|let|var)\b[\w\s{},:$]*=\s*(?:require|await import)\(.*|(?:from \S+ )?import (?:\([^)]*\)|.*)|use [^;]*;)/gm;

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
  if (!isCodePath(old.path) || importsStandIn(work, old, heir)) return undefined;
  const bodyOf = (text = "") => tokenize(old.path, text.replace(IMPORT, "")).filter((token) => token !== "\n");
  const [before, after] = [bodyOf(old.before), bodyOf(heir.after)];
  const changed = before.flatMap((token, index) =>
    token === after[index] ? [] : [[token, after[index] ?? ""] as const],
  );
  return changed.every(([was, is]) => renames.gone.has(was) && renames.present.has(is)) ? changed.length : undefined;
}

/** A new import of a new file among the tests may be a stand-in for the real code. */
function importsStandIn(work: Work, old: ChangedFile, heir: ChangedFile): boolean {
  const importsOf = (text = "") => new Set((text.match(IMPORT) ?? []).join(" ").split(/[^\w-]+/));
  const [before, after] = [importsOf(old.before), importsOf(heir.after)];
  return work.tests.some((file) => {
    const { name } = posix.parse(file.path);
    return (
      file !== heir &&
      file.status === "added" &&
      !isTestCasePath(file.path) &&
      after.has(name) &&
      (!before.has(name) || !work.tests.some((one) => one.status === "deleted" && posix.parse(one.path).name === name))
    );
  });
}
