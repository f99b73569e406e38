import { readFileSync } from "node:fs";

export interface Job {
  id: string;
  turns: number;
  depends: string[];
}

export const NOTES = 20;
const NOTE_BYTES = 4096;
const JOBS = 48;

/** Seeds 1 to 3 are listed in workloads.tsv. Any other is drawn by the same rules. */
export function workload(seed: number): Job[] {
  const rows = readFileSync(new URL("workloads.tsv", import.meta.url), "utf8").split("\n");
  const listed = rows.map((row) => row.split("\t")).filter(([from]) => from === String(seed));
  if (listed.length === 0) return drawn(seed);
  return listed.map(([, id = "", turns, depends]) => ({
    id,
    turns: Number(turns),
    depends: depends ? depends.split(",") : [],
  }));
}

function drawn(seed: number): Job[] {
  let state = Math.imul(seed, 0x9e3779b1) >>> 0;
  const uniform = (): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const idOf = (index: number): string => `job-${String(index + 1).padStart(2, "0")}`;
  return Array.from({ length: JOBS }, (_, index) => {
    const wanted = index < 4 ? 0 : ([0, 1, 1, 1, 2][Math.floor(uniform() * 5)] as number);
    const depends = new Set<string>();
    while (depends.size < wanted) depends.add(idOf(Math.floor(uniform() * index)));
    return { id: idOf(index), turns: 5 + Math.floor(16 * uniform() ** 2), depends: [...depends] };
  });
}

/** For each job, the heaviest chain of dependencies that ends with it. */
export function chains(jobs: Job[], weight: (job: Job) => number): Map<string, number> {
  const ending = new Map<string, number>();
  for (const job of jobs)
    ending.set(job.id, weight(job) + Math.max(0, ...job.depends.map((id) => ending.get(id) ?? 0)));
  return ending;
}

/** In turns: the longer of the longest chain and the total work divided by the lanes. */
export function bound(jobs: Job[], lanes: number): number {
  const total = jobs.reduce((sum, { turns }) => sum + turns, 0);
  return Math.max(total / lanes, ...chains(jobs, ({ turns }) => turns).values());
}

/** It does not tell how long the job is. */
export function describeJob({ id }: Job): string {
  return `Write the module src/${id}.js, and a test for it.`;
}

export function notePath(index: number): string {
  return `notes/note-${String((index % NOTES) + 1).padStart(2, "0")}.md`;
}

export function projectFiles(): Record<string, string> {
  const note = (index: number): string =>
    Array.from({ length: 64 }, (_, line) =>
      `Note ${index + 1}, point ${line + 1}: each module exports one small function.`.padEnd(NOTE_BYTES / 64 - 1, "."),
    ).join("\n");
  return {
    "package.json": `${JSON.stringify({ name: "race", type: "module", scripts: { test: "node --test" } }, null, 2)}\n`,
    "src/base.js": "export default () => 1;\n",
    "test/base.test.js": testOf("base"),
    ...Object.fromEntries(Array.from({ length: NOTES }, (_, index) => [notePath(index), `${note(index)}\n`])),
  };
}

export function moduleOf({ depends }: Job): string {
  const imports = depends.map((id, index) => `import part${index} from "./${id}.js";\n`);
  return `${imports.join("")}export default () => ${["1", ...depends.map((_, index) => `part${index}()`)].join(" * ")};\n`;
}

export function testOf(id: string): string {
  return `import assert from "node:assert/strict";
import { test } from "node:test";
import subject from "../src/${id}.js";

test("${id} gives 1", () => assert.equal(subject(), 1));
`;
}
