// Slipway beside two peers, on the same runtime and scripted model. docs/benchmarks.md has the method.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import pLimit from "p-limit";
import { ralphTui, ralphy, slipway } from "./race/contenders.ts";
import { heat, type Result } from "./race/heat.ts";
import { ideal } from "./race/ideal.ts";
import { installPeers } from "./race/peers.ts";
import { timelineSvg } from "./race/timeline.ts";
import { bound, workload } from "./race/workload.ts";

const LANES = 8;

const { values: flags } = parseArgs({
  options: {
    seeds: { type: "string", default: "1,2,3" },
    /** Leave the peers out. */
    alone: { type: "boolean", default: false },
    /** How many of the peers' heats run at once. They mostly wait for the model. Slipway always runs alone. */
    together: { type: "string", default: "1" },
    tasks: { type: "string", default: "48" },
    "turn-ms": { type: "string", default: "2000" },
    /** A folder for Slipway's journals and timelines. */
    out: { type: "string" },
  },
});
const turnMs = Number(flags["turn-ms"]);
const races = flags.seeds.split(",").map((seed) => {
  const jobs = workload(Number(seed)).slice(0, Number(flags.tasks));
  return { seed, jobs, bound: (bound(jobs, LANES) * turnMs) / 1000, ideal: (ideal(jobs, LANES) * turnMs) / 1000 };
});
const bin = flags.alone ? undefined : await installPeers();
const rows: Array<Result & { name: string; lanes?: number; seed: string; bound: number }> = [];

async function enter(contender: typeof slipway, race: (typeof races)[number]): Promise<Result> {
  const result = await heat(contender, race.jobs, turnMs, bin);
  rows.push({ name: contender.name, lanes: contender.lanes, seed: race.seed, bound: race.bound, ...result });
  console.error(
    `seed ${race.seed}: ${contender.name}, ${contender.lanes ?? "default"} lanes, ${result.seconds.toFixed(1)} s`,
  );
  return result;
}

for (const race of races) {
  const { journal = "" } = await enter(slipway, race);
  if (!flags.out) continue;
  mkdirSync(flags.out, { recursive: true });
  writeFileSync(join(flags.out, `seed-${race.seed}.jsonl`), journal);
  writeFileSync(join(flags.out, `seed-${race.seed}.svg`), timelineSvg(journal, race.bound));
}
const peers = flags.alone ? [] : [ralphTui(), ralphy(), ralphTui(LANES), ralphy(LANES)];
const limit = pLimit(Number(flags.together));
// A peer's own parallel `git worktree add` calls can collide. That says nothing of its speed, so it gets a second go.
const enterPeer: typeof enter = (peer, race) =>
  enter(peer, race).catch((error: Error) => {
    console.error(`seed ${race.seed}: ${peer.name} failed, and runs again: ${error.message.slice(0, 200)}`);
    return enter(peer, race);
  });
await Promise.all(peers.flatMap((peer) => races.map((race) => limit(() => enterPeer(peer, race)))));

console.table(races.map(({ seed, bound, ideal }) => ({ seed, "the bound": bound, "with no overhead": ideal })));
const thousands = (tokens: number): string => `${Math.round(tokens / 1000)}k`;
console.table(
  rows.map((row) => ({
    seed: row.seed,
    contender: row.name,
    lanes: row.lanes ?? "default",
    seconds: row.seconds.toFixed(1),
    "times the bound": (row.seconds / row.bound).toFixed(2),
    "developer turns": row.developerTurns,
    "their billed input": thousands(row.developerInput),
    "with reviews": thousands(row.allInput),
  })),
);

type Measure = "seconds" | "bound" | "developerInput" | "allInput";
const sum = ({ name, lanes }: typeof slipway, measure: Measure): number =>
  rows.filter((row) => row.name === name && row.lanes === lanes).reduce((total, row) => total + row[measure], 0);
const best = (measure: Measure, among = peers): number => Math.min(...among.map((peer) => sum(peer, measure)));
const ratios: Array<[measure: string, ratio: number, target: string]> = [
  ["time, against the bound", sum(slipway, "seconds") / sum(slipway, "bound"), "at most 1.2"],
  [
    "speed, against the faster peer with its default lanes",
    best("seconds", peers.slice(0, 2)) / sum(slipway, "seconds"),
    "at least 3",
  ],
  [
    `speed, against the faster peer at ${LANES} lanes`,
    best("seconds", peers.slice(2)) / sum(slipway, "seconds"),
    "at least 1.6",
  ],
  [
    "billed input for developer turns, against the leaner peer",
    sum(slipway, "developerInput") / best("allInput"),
    "at most 0.6",
  ],
  ["the same, with Slipway's reviews", sum(slipway, "allInput") / best("allInput"), "at most 0.75"],
];
console.table(
  ratios
    .slice(0, flags.alone ? 1 : undefined)
    .map(([measure, ratio, target]) => ({ measure, ratio: ratio.toFixed(3), target })),
);
