// Runs the real `decide` and `fold` through one seeded history, and throws where a promise is broken.
import assert from "node:assert/strict";
import { decide } from "../../src/core/decide.ts";
import { fixesToAssign } from "../../src/core/findings.ts";
import { advance, fold } from "../../src/core/fold.ts";
import { eventsFor } from "../../src/core/instructions.ts";
import { requiredReviewers } from "../../src/core/review.ts";
import { keyOf, roleOf } from "../../src/core/steps.ts";
import { random, World } from "./world.ts";

export const CHARTER = {
  run: "r",
  source: { key: "k", title: "t", taken: [] },
  base: "base",
  fresh: false,
  projectKind: "library",
  roles: { qa: { name: "qa", output: "qa" } },
  guidance: "",
};
export const LIMITS = {
  lanes: 8,
  budgetUsd: 25,
  unpricedTokens: 1e9,
  maxRounds: 3,
  maxAttempts: 3,
  batchTasks: 8,
  batchLines: 1500,
  answers: "defaults",
  sandbox: true,
};
const USAGE = { inputTokens: 1, outputTokens: 1, cacheReadTokens: 0, cacheWriteTokens: 0, calls: 1, costUsd: 0.125 };

function someWork(rng) {
  const work = { context: "", sections: [], criteria: [], tasks: [] };
  if (rng.chance(0.25)) return { ...work, request: "r" };
  for (let n = 0, size = 1 + rng.below(14); n < size; n += 1) {
    const depends = Array.from({ length: n === 0 ? 0 : rng.below(3) }, () => `t${rng.below(n)}`);
    work.criteria.push({ id: `t${n}#1`, text: "x" });
    work.tasks.push({ id: `t${n}`, detail: "d", depends, covers: [`t${n}#1`, `t${rng.below(n + 1)}#1`] });
  }
  return work;
}

export function simulate(seed, trouble = random(-seed).pick([0, 0.3, 1, 2])) {
  const rng = random(seed);
  const world = new World(rng, trouble);
  const limits = { ...LIMITS, lanes: 1 + rng.below(8), batchTasks: 1 + rng.below(8), budgetUsd: rng.pick([1, 1000]) };
  const events = [{ type: "run.started", version: 1, charter: CHARTER, at: 0 }];
  const active = new Map();
  let [state, now, paid] = [fold(events), 0, 0];

  const sit = () => {
    active.clear();
    state = fold(JSON.parse(JSON.stringify(events)));
    append({ type: "sitting.started", limits: { ...limits }, choices: {} });
    const moved = world.moved(state);
    if (moved) append(moved);
  };
  const append = (happening) => {
    events.push({ ...happening, at: now });
    advance(state, structuredClone(events.at(-1)));
    if (happening.type === "spent") paid += happening.usage.costUsd;
    assert.ok(world.checked.has(state.green), "the last green commit was checked");
    assert.ok(
      world.checked.has(state.tip) || world.byPerson.has(state.tip),
      "the engine moves only to checked commits",
    );
  };
  /** False when the process is killed before one of them is written. */
  const record = (...happenings) =>
    happenings.every((happening) => {
      const killed = world.fails(0.02);
      if (killed) sit();
      else append(happening);
      return !killed;
    });

  append({ type: "work.added", work: someWork(rng) });
  sit();
  for (let turn = 0; ; turn += 1) {
    assert.ok(turn < 20_000, "the run ends");
    now += 100;
    if (world.fails(0.003)) world.personCommits();
    if (world.fails(0.01)) record(...someInstruction(state, rng));
    const { start, halt, wakeAt, end } = decide(state, now);
    if (end && world.moved(state)) record(world.moved(state));
    else if (end?.type === "run.finished") {
      append(end);
      checkEnding(state, world, paid);
      return { events, state, world };
    } else if (end) {
      append(end);
      limits.budgetUsd *= 2;
      for (const task of [...state.byStatus.parked]) append({ type: "task.told", task, text: "a" });
      sit();
    } else if (halt.length > 0) {
      active.delete(halt[0]);
      record({ type: "step.ended", key: halt[0], cut: true });
    } else if (start.length > 0) {
      start.every((step) => {
        checkStart(state, step);
        if (!record({ type: "step.started", step })) return false;
        const assigned = () => fixesToAssign(state).map((fix) => ({ type: "fix.assigned", ...fix }));
        return active.set(keyOf(step), { step, finish: step.kind === "assign" ? assigned : world.begin(step, state) });
      });
    } else if (active.size === 0) {
      assert.ok(wakeAt > now, "when nothing runs, there is a time to wake");
      now = wakeAt;
    } else {
      const [key, { step, finish }] = rng.pick([...active]);
      const role = roleOf(step);
      active.delete(key);
      if (role && !record({ type: "spent", key, role, task: step.task, usage: USAGE })) continue;
      const cut = { type: "step.ended", key, cut: true };
      if (role && world.fails(0.03)) record({ type: "throttled", until: now + 60_000, reason: "r" }, cut);
      else if (world.fails(0.01)) record({ type: "run.held", reason: "r" }, cut);
      else if (world.fails(0.05)) record({ type: "step.failed", key, reason: "r", passing: !role || rng.chance(0.5) });
      else record(...finish(state), { type: "step.ended", key });
    }
  }
}

function someInstruction(state, rng) {
  const task = rng.pick([...state.tasks.keys()]);
  const rare = rng.chance(0.2) ? [{ kind: "revise", text: "more" }] : [];
  try {
    return eventsFor(
      state,
      rng.pick([{ kind: "note", task, text: "n" }, { kind: "skip", task }, { kind: "retry", task }, ...rare]),
    );
  } catch (error) {
    if (error.name !== "UsageError") throw error;
    return [];
  }
}

function checkStart(state, step) {
  assert.ok(!state.running.has(keyOf(step)), "no step runs twice at once");
  if (roleOf(step)) assert.ok(state.spend.usd < state.limits.budgetUsd, "nothing is bought past the cap");
  if (step.kind !== "develop") return;
  assert.ok(state.byStatus.running.size < state.limits.lanes, "lanes are limited");
  assert.equal(state.tasks.get(step.task).status, "waiting");
  for (const id of state.tasks.get(step.task).task.depends) {
    assert.ok(
      ["landed", "queued", "skipped"].includes(state.tasks.get(id).status),
      "a task waits for what it depends on",
    );
  }
}

function checkEnding(state, world, paid) {
  const landed = state.history.flatMap(({ task }) => task ?? []);
  assert.equal(new Set(landed).size, landed.length, "nothing lands twice");
  assert.deepEqual([...state.byStatus.landed].sort(), landed.toSorted());
  assert.equal(state.spend.usd, paid);
  const onBranch = world.ancestry(state.tip);
  for (const { commit } of state.history)
    assert.ok(commit === "base" || onBranch.includes(commit), "no landed work is lost");
  for (const commit of world.byPerson) assert.ok(onBranch.includes(commit), "no person's commit is lost");
  if (state.status !== "approved") return assert.ok(state.reasons.length > 0, "a rejection has reasons");

  assert.ok(world.checked.has(state.tip), "the tip was checked");
  for (const role of requiredReviewers(state)) {
    for (const commit of onBranch)
      assert.ok(world.byEngine.has(commit) || world.read.get(role)?.has(commit), `${role} read ${commit}`);
  }
  for (const { status, task } of state.tasks.values()) {
    assert.ok(status === "landed" || status === "skipped");
    if (status === "landed") for (const id of task.covers) assert.ok(world.passedByQa.has(id), `QA passed ${id}`);
  }
  for (const { status } of state.findings.values()) assert.ok(status === "closed" || status === "noted");
}
