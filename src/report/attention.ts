// What code could not settle, and so what a person should look at before they close.
import type { RunState } from "../core/state.ts";
import { headline } from "../core/text.ts";
import type { Evidence } from "./evidence.ts";

/** The weightiest first. */
const TITLES = {
  sandbox: "The sandbox was off",
  fallback: "Fallbacks that were taken",
  skipped: "Skipped tasks",
  exception: "Exceptions that a reviewer accepted",
  "changed-test": "Changed or removed tests",
  attested: "On QA's word only",
  dependency: "New or changed dependencies",
  sensitive: "Sensitive paths",
  task: "Notes on the tasks",
  check: "Notes on the checks",
} as const;

export interface Attention {
  kind: keyof typeof TITLES;
  title: string;
  /** Never empty. */
  items: Array<{ subject: string; detail?: string; task?: string }>;
}

export function attentionOf(
  state: RunState,
  { criteria, tasks, checks }: Pick<Evidence, "criteria" | "tasks" | "checks">,
): Attention[] {
  const inLandings = (field: "newDependencies" | "sensitive"): Attention["items"] =>
    state.history.flatMap((landing) => landing[field].map((subject) => ({ subject, task: landing.task })));
  const items: Record<Attention["kind"], Attention["items"]> = {
    sandbox: state.unsandboxed
      ? [{ subject: "--no-sandbox", detail: "For some or all of this run, commands had the user's full access." }]
      : [],
    fallback: state.fallbacks.map(({ seat, from, to, reason }) => ({
      subject: seat,
      detail: `It ran on ${to}, in place of ${from}: ${reason}`,
    })),
    skipped: tasks
      .filter(({ status }) => status === "skipped")
      .map(({ id, detail }) => ({ subject: id, detail: headline(detail) })),
    exception: tasks.flatMap(({ id, exceptions }) =>
      exceptions.map(({ test, reason }) => ({ subject: test, detail: reason, task: id })),
    ),
    "changed-test": tasks.flatMap(({ id, changedTests }) => changedTests.map((subject) => ({ subject, task: id }))),
    attested: criteria
      .filter(({ label }) => label === "attested")
      .map(({ id, text }) => ({ subject: id, detail: headline(text) })),
    dependency: inLandings("newDependencies"),
    sensitive: inLandings("sensitive"),
    task: tasks.flatMap(({ id, notes }) => notes.map((detail) => ({ subject: id, detail }))),
    check: checks.flatMap((kind) =>
      kind.checks.flatMap(({ name, notes }) => notes.map((detail) => ({ subject: name, detail }))),
    ),
  };
  return (Object.keys(TITLES) as Array<Attention["kind"]>)
    .map((kind) => ({ kind, title: TITLES[kind], items: items[kind] }))
    .filter((group) => group.items.length > 0);
}
