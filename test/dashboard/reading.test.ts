import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { lines, simulatedRun, writeRun } from "../../bench/simulated-run.ts";
import { fold } from "../../src/core/fold.ts";
import { FollowedRun, Reading } from "../../src/dashboard/followed-run.ts";
import { resumeFlagsFor } from "../../src/dashboard/resume.ts";
import { overviewOf } from "../../src/dashboard/views/overview.ts";
import { tryLockFile } from "../../src/store/lock.ts";
import { git, makeRepo, scratch } from "../support/repo.ts";

const EVENTS = JSON.parse(JSON.stringify(simulatedRun("r", 30, 1)));

function readingOf(events) {
  const [first, ...rest] = structuredClone(events);
  const reading = new Reading(first);
  for (const event of rest) reading.take(event);
  return reading;
}

test("no two bars overlap in a track, and the critical path covers the whole run with no gap", () => {
  const reading = readingOf(EVENTS);
  const { spans, criticalPath, spending, byRole } = overviewOf(reading);
  const ends = new Map();
  for (const { track, start, end } of spans.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    expect(start).toBeGreaterThanOrEqual(ends.get(track) ?? 0);
    ends.set(track, end);
  }
  expect([...ends.keys()].filter((track) => track.startsWith("Lane"))).toHaveLength(8);
  expect([...ends.keys()]).toEqual(expect.arrayContaining(["Wait: start", "Wait: checks", "qa"]));

  const path = criticalPath.map((index) => spans[index]);
  expect([0, ...path.map(({ end }) => end)]).toEqual([
    ...path.map(({ start }) => start),
    EVENTS.at(-1).at - EVENTS[0].at,
  ]);
  expect(spending.at(-1)[1]).toBeCloseTo(byRole.reduce((sum, [, usd]) => sum + usd, 0));
});

test("a night between two sittings is a pause, and not time at work", () => {
  const cut = EVENTS.slice(0, 60);
  const sitting = { ...EVENTS.find(({ type }) => type === "sitting.started"), at: cut.at(-1).at + 8 * 3_600_000 };
  const { timeline } = readingOf([...cut, sitting]);
  const worked = cut.at(-1).at - cut[0].at;
  expect(timeline.clock).toBe(worked);
  expect(timeline.pauses).toEqual([{ at: worked, ms: 8 * 3_600_000 }]);
  expect(timeline.spans.filter(({ end }) => end === undefined)).toEqual([]);
});

test("a journal read as it grows, cut at any byte and at times left with no process, equals one read whole", async () => {
  const rest = Buffer.from(lines(EVENTS.slice(1)));
  const whole = readingOf(EVENTS);
  const cuts = fc.array(fc.tuple(fc.nat(rest.length), fc.boolean()), { maxLength: 6 });
  const property = fc.asyncProperty(cuts, async (stops) => {
    const root = scratch();
    const dir = writeRun(root, "r", EVENTS.slice(0, 1));
    const run = new FollowedRun(root, "r");
    let written = 0;
    for (const [at, isHeld] of [...stops.toSorted(([a], [b]) => a - b), [rest.length, false]]) {
      appendFileSync(join(dir, "journal.jsonl"), rest.subarray(written, at));
      written = at;
      const lock = isHeld ? await tryLockFile(join(dir, "lock")) : undefined;
      const { state } = await run.read();
      lock?.release();
      if (!isHeld && at < rest.length) expect(state.status).toBe("paused");
    }
    const reading = await run.read();
    expect(reading.state).toEqual(whole.state);
    expect(overviewOf(reading)).toEqual(overviewOf(whole));
  });
  await fc.assert(property, { seed: 1, numRuns: 15 });
});

test("a run that is removed and begun again under its name is read from the start", async () => {
  const root = scratch();
  const run = new FollowedRun(root, "r");
  writeRun(root, "r", simulatedRun("r", 2, 1));
  await run.read();
  rmSync(run.dir, { recursive: true });
  writeRun(root, "r", EVENTS);
  expect((await run.read()).state).toEqual(fold(structuredClone(EVENTS)));
});

test("an approval does not cover a commit that is added to the run branch, until that is taken off again", async () => {
  const root = makeRepo();
  writeRun(root, "r", EVENTS);
  git(root, "branch", "slipway/r");
  const run = new FollowedRun(root, "r");
  expect((await run.read()).state).toMatchObject({
    status: "paused",
    reasons: [expect.stringContaining("not been checked")],
  });
  git(root, "branch", "-D", "slipway/r");
  await vi.waitUntil(async () => (await run.read()).state.status === "approved", { timeout: 60_000, interval: 250 });
});

test("a resume from the page keeps --yes and --step, but a consultation or a revision never brings --yes", () => {
  const state = fold(structuredClone(EVENTS));
  const flags = (limits, action = { kind: "resume" }) =>
    resumeFlagsFor({ ...state, limits: { ...state.limits, ...limits } }, action);
  expect(flags({ answers: "defaults", stepwise: true })).toEqual(["--yes", "--step"]);
  expect(flags({ answers: "defaults", only: "errands" })).toEqual([]);
  expect(flags({ answers: "defaults" }, { kind: "revise", text: "More." })).toEqual([]);
  expect(flags({ answers: "nobody" }, { kind: "budget", usd: 40 })).toEqual(["--budget=40"]);
});
