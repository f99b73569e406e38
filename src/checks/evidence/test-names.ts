import type { CheckResult, TestResult } from "../../core/evidence.ts";

/** Identifies a test across commits, and names it for a reader. */
export const fullNameOf = ({ file, name }: TestResult): string => (file ? `${file} › ${name}` : name);

export const testsWith = (status: TestResult["status"], result: CheckResult | undefined): TestResult[] =>
  (result?.tests ?? []).filter((test) => test.status === status);

/** The items that `others` has no partner for, each partner counting once. */
export function without<T>(items: T[], others: T[], keyOf: (item: T) => string): T[] {
  const left = new Map<string, number>();
  for (const key of others.map(keyOf)) left.set(key, (left.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const count = left.get(keyOf(item)) ?? 0;
    left.set(keyOf(item), count - 1);
    return count <= 0;
  });
}

const wordsOf = (text: string): string => ` ${(text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(" ")} `;

/** Whether the text has these words in a row, whatever the case and punctuation. */
export const mentions = (text: string, words: string): boolean =>
  wordsOf(words).trim() !== "" && wordsOf(text).includes(wordsOf(words));

/** The tests that a model may mean by a full name, a title, or a file and a title. The closest reading wins. */
export function testsNamed(name: string, tests: TestResult[]): TestResult[] {
  const wanted = wordsOf(name);
  if (wanted.trim() === "") return [];
  const readings: ((test: TestResult) => boolean)[] = [
    (test) => fullNameOf(test) === name || test.name === name,
    (test) => wordsOf(test.name) === wanted || wordsOf(fullNameOf(test)) === wanted,
    (test) => titlesOf(test).some((title) => wordsOf(title) === wanted),
    (test) => filesOf(test).some((file) => titlesOf(test).some((title) => wordsOf(`${file} ${title}`) === wanted)),
    (test) => filesOf(test).includes(name),
  ];
  for (const reading of readings) {
    const found = tests.filter(reading);
    if (found.length > 0) return found;
  }
  return [];
}

const titlesOf = ({ name }: TestResult): string[] => [name, name.split(/ [>›] |::/).at(-1) ?? name];
const filesOf = ({ file }: TestResult): string[] => (file ? [file, file.slice(file.lastIndexOf("/") + 1)] : []);
