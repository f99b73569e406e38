import fc from "fast-check";
import { expect, test } from "vitest";
import { fold } from "../../src/core/fold.ts";
import { gate } from "../../src/core/gate.ts";
import { requiredReviewers } from "../../src/core/review.ts";
import { simulate } from "./simulate.ts";

const HISTORIES = Number(process.env.HISTORIES ?? 150);

test(`the promises hold over ${HISTORIES} histories, with kills between any two events and every kind of failure`, {
  timeout: 0,
}, () => {
  const endings = { approved: 0, rejected: 0, failed: 0 };
  for (let seed = 1; seed <= HISTORIES; seed += 1) {
    try {
      endings[simulate(seed).state.status] += 1;
    } catch (error) {
      throw new Error(`Seed ${seed}: ${error.message}`, { cause: error });
    }
  }
  expect(endings.approved).toBeGreaterThan(HISTORIES / 3);
  expect(endings.rejected).toBeGreaterThan(HISTORIES / 20);
});

test("with no trouble, every run is approved", () => {
  for (let seed = 1; seed <= 100; seed += 1) expect(simulate(seed, 0).state.status, `seed ${seed}`).toBe("approved");
});

test("no order of events, with any dropped or repeated, has the gate approve a commit that was not checked and reviewed", () => {
  const histories = Array.from({ length: 30 }, (_, seed) => simulate(seed + 1, 0.3));
  const edit = fc.tuple(fc.constantFrom("move", "drop", "repeat"), fc.nat(), fc.nat());
  let approvals = 0;
  const property = fc.property(
    fc.constantFrom(...histories.keys()),
    fc.array(edit, { maxLength: 12 }),
    (index, edits) => {
      const {
        world,
        events: [first, ...events],
      } = histories[index];
      for (const [how, from, to] of edits) {
        const [event] = how === "repeat" ? [events[from % events.length]] : events.splice(from % events.length, 1);
        if (how !== "drop") events.splice(to % events.length, 0, event);
      }
      const state = fold(structuredClone([first, ...events]));
      if (!gate(state).approved || state.tip === "base") return;
      approvals += 1;
      const ofType = (...types) => events.filter(({ type }) => types.includes(type));
      expect(ofType("batch.landed", "run.sealed").map(({ commit }) => commit)).toContain(state.tip);
      for (const role of requiredReviewers(state)) {
        const read = ofType("review.finished")
          .filter((review) => review.role === role)
          .flatMap(({ base, commit }) => world.ancestry(commit).filter((id) => !world.ancestry(base).includes(id)));
        expect(read).toEqual(expect.arrayContaining(world.ancestry(state.tip).filter((id) => !world.byEngine.has(id))));
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 600 });
  expect(approvals).toBeGreaterThan(20);
});
