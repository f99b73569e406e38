import { utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { simulatedRun, writeRun } from "../../bench/simulated-run.ts";
import { journalPath } from "../../src/store/journal-reader.ts";
import { openRuns, pickRun } from "../../src/store/runs.ts";
import { scratch } from "../support/repo.ts";

test("an open run is found behind ended ones, whatever their last lines say", () => {
  const root = scratch();
  const closed = { type: "run.closed", commit: "0".repeat(40), partial: false, at: 0 };
  const endings = {
    open: [{ type: "note", text: `\n${JSON.stringify(closed)}\n`, at: 0 }],
    noted: [closed, { type: "note", text: "x".repeat(500), at: 0 }],
    discarded: [{ type: "run.discarded", at: 0 }],
    closed: [closed],
  };
  for (const [time, [run, events]] of Object.entries(endings).entries())
    utimesSync(journalPath(writeRun(root, run, [...simulatedRun(run, 1, 0), ...events])), time, time);

  expect(openRuns(root).map(({ charter }) => charter.run)).toEqual(["open"]);
  expect(pickRun(root).charter.run).toBe("open");
});
