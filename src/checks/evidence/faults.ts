import type { Diagnostic, Exception } from "../../core/evidence.ts";

const RESTORE = "Put it back as it was, and mend the code instead.";

/** Each rule: what went wrong, what to do, and the kind of exception that can excuse it, if any can. */
export const RULES = {
  "cannot-run": { title: "A check ran before this change, and cannot run with it", advice: "Make it run again." },
  "failing-test": {
    title: "Tests fail in a clean checkout of your change, merged with what has landed",
    advice:
      "Mend the code, or the test if the task changes what it expects. No declaration excuses a failing test. " +
      "Files that git ignores are not in that checkout.",
  },
  "failing-check": { title: "Checks report new errors", advice: "Mend them, without switching a rule off." },
  "no-tests": {
    title: "The project has no test that runs",
    advice: "Add a test command (in Node, a `test` script) and a test of this change that fails without it.",
  },
  "rewritten-test": {
    title: "Test files were rewritten while the checks ran",
    advice: "Remove whatever writes to them.",
  },
  "lost-test": { title: "Tests that passed no longer run", advice: RESTORE, excuse: "test" },
  "hidden-failure": { title: "Tests that were failing no longer run", advice: RESTORE, excuse: "test" },
  "old-test": {
    title: "Tests fail on your code when they are run as they were before your change",
    advice: "Mend the code so that they pass unchanged.",
    excuse: "test",
  },
  "bent-test": {
    title: "Tests that were failing pass only because you changed them: as they were written, they still fail",
    advice: "Mend the code so that they pass unchanged.",
    excuse: "test",
  },
  "more-failures": {
    title: "A test command that was red already prints failures that it did not print before",
    advice: "Mend them.",
    excuse: "test",
  },
  "weakened-test": { title: "Tests assert less than they did", advice: "Put the assertions back.", excuse: "test" },
  "weakened-check": { title: "A check was weakened", advice: RESTORE, excuse: "runner" },
  tampering: { title: "Code interferes with the checks", advice: "Remove it.", excuse: "runner" },
  "broken-story": { title: "Stories that passed now fail", advice: "Mend the code.", excuse: "story" },
  "unrun-test": {
    title: "No check runs the tests that you added",
    advice: "Name and place them as the project's other tests are, and do not skip them.",
    excuse: "no-red",
  },
  "only-comments": {
    title: "Your change alters only comments, so the code does what it did before",
    advice: "Build what the task asks for, with a test.",
    excuse: "no-red",
  },
  "not-red": {
    title: "No new test fails without your change",
    advice: "Add a test that calls the new behaviour and asserts on its result.",
    excuse: "no-red",
  },
} as const satisfies Record<string, Rule>;

export interface Rule {
  title: string;
  advice: string;
  excuse?: Exception["kind"];
}

export interface Fault {
  rule: keyof typeof RULES;
  /** The test, file, check or story. */
  subject: string;
  problem?: Diagnostic;
  /** Reproduces it. */
  command?: string;
  /** The task at fault, when that is known without splitting the batch. */
  owner?: string;
  /** Beside the subject, what a declaration may call it. */
  aliases?: string[];
}

export const ruleOf = (fault: Fault): Rule => RULES[fault.rule];

/** The machine's fault, not the change's. */
export class Unverified extends Error {}
