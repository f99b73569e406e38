import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { simulatedRun } from "../../bench/simulated-run.ts";
import { Journal } from "../../src/store/journal.ts";
import { JournalReader, journalPath } from "../../src/store/journal-reader.ts";
import { scratch } from "../support/repo.ts";

const FAULTY = { type: "work.added", work: null, at: 0 };

test("events that the fold fails on are not kept, in the file or in the state, and the journal goes on", async () => {
  const dir = scratch();
  const journal = await Journal.open(dir, simulatedRun("r", 2, 0).slice(0, 6));
  const before = structuredClone(journal.state);

  expect(() => journal.record({ type: "run.held", reason: "Beside it" }, FAULTY)).toThrow(TypeError);
  expect(journal.state).toEqual(before);
  journal.record({ type: "run.discarded" });
  await journal.close();

  expect(new JournalReader(dir).fold()).toEqual({ ...journal.state, ended: "discarded" });
});

test("a run whose first events the fold fails on is not begun", async () => {
  const dir = scratch();
  await expect(Journal.open(dir, [simulatedRun("r", 1, 0)[0], FAULTY])).rejects.toThrow(TypeError);
  expect(existsSync(journalPath(dir))).toBe(false);
});
