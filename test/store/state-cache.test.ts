import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Journal } from "../../src/store/journal.ts";
import { JournalReader } from "../../src/store/journal-reader.ts";
import { readRun, runDir } from "../../src/store/runs.ts";
import { readStateCache } from "../../src/store/state-cache.ts";
import { simulate } from "../core/simulate.ts";
import { scratch } from "../support/repo.ts";

test("a long run reads the same from its state cache as from its journal, and a stale or broken one is ignored", async () => {
  const root = scratch();
  const dir = runDir(root, "r");
  mkdirSync(dir, { recursive: true });
  const [first, ...events] = JSON.parse(JSON.stringify(simulate(3, 1).events));
  const journal = await Journal.open(dir, [first]);
  const padding = { type: "note", text: "x".repeat(1_500_000 / events.length) };
  for (const event of events) journal.record(event, padding);
  await journal.close();
  const whole = () => new JournalReader(dir).fold();

  expect(existsSync(join(dir, "state.cache"))).toBe(true);
  expect(readRun(root, "r")).toEqual(whole());

  const path = join(dir, "journal.jsonl");
  writeFileSync(path, readFileSync(path).subarray(0, 500_000));
  expect(readRun(root, "r")).toEqual(whole());
  writeFileSync(join(dir, "state.cache"), "not one");
  expect(readRun(root, "r")).toEqual(whole());
  expect(readStateCache(dir).state).toEqual(whole());
});
