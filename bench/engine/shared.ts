import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Event } from "../../dist/index.js";
import { answer, type Reply, steps, type Turn, write } from "../../dist/testing/index.js";
import type { Project } from "../project.ts";
import { testOf } from "../race/workload.ts";

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] as number;
}

export async function milliseconds(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export function planOf(ids: string[]): string {
  return ids.map((id) => `### [ ] ${id}\n\nWrite ${id}.\n`).join("\n");
}

export function passes(prompt: string): object {
  const ids = [...(prompt.split("## Criteria to report on")[1] ?? "").matchAll(/^- (\S+): /gm)].map(([, id]) => id);
  return { criteria: ids.map((id) => ({ id, result: "pass", evidence: "It works." })), findings: [] };
}

/** A team that does the least that lands. */
export function briskTeam(turn: Turn): Reply {
  if (turn.role === "product")
    return answer({ size: "micro", criteria: [{ id: "AC-1", text: "It gives 1." }], questions: [] });
  if (turn.role !== "developer") return answer(turn.role === "qa" ? passes(turn.prompt) : { findings: [] });
  const id = turn.task as string;
  const files = [write(`src/${id}.js`, "export default () => 1;\n"), write(`test/${id}.test.js`, testOf(id))];
  return steps(turn, [files, answer({ outcome: "done", summary: "Done." })]);
}

export function eventsOf({ dir }: Project): Event[] {
  const runs = join(dir, ".slipway/runs");
  const run = readdirSync(runs).find((name) => !name.startsWith(".")) as string;
  return readFileSync(join(runs, run, "journal.jsonl"), "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}
