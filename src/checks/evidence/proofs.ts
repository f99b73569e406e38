import type { TestResult } from "../../core/evidence.ts";
import { casesOf } from "./test-cases.ts";
import { fullNameOf, mentions, testsNamed } from "./test-names.ts";
import type { Work } from "./work.ts";

/** A red test proves a criterion when the developer or its name says so, or the task has no other criterion. */
export function provedBy(work: Work, redTests: TestResult[]): Record<string, string> {
  const { covers, proofs } = work.entry;
  const tests = redTests.filter((test) => assertsSomething(work, test));
  return Object.fromEntries(
    covers.flatMap((id) => {
      const claims = proofs.filter(({ criterion }) => criterion === id);
      const [claimed] = claims.flatMap(({ test }) => testsNamed(test, tests));
      // A bare number in a name, as in "adds 2 and 3", is no reference to a criterion.
      const named = /\p{L}/u.test(id) ? tests.find(({ name }) => mentions(name, id)) : undefined;
      const test = claimed ?? named ?? (covers.length === 1 ? tests[0] : undefined);
      return test ? [[id, fullNameOf(test)]] : [];
    }),
  );
}

/** A test that only calls the code shows that it does not crash, which proves no criterion. */
function assertsSomething(work: Work, test: TestResult): boolean {
  const cases = casesOf(test, work.newCases);
  const isHelper = (name: string) =>
    /^(check|verify|must)/i.test(name) ||
    [`function ${name}(`, `const ${name} =`, `def ${name}(`, `func ${name}(`].some((start) =>
      work.tests.some(({ after }) => after?.includes(start)),
    );
  return cases.length === 0 || cases.some(({ assertions, calls }) => assertions.length > 0 || calls.some(isHelper));
}
