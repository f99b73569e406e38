import { stripVTControlCharacters } from "node:util";
import fc from "fast-check";
import measure from "fast-string-truncated-width";
import { expect, test } from "vitest";
import { logLine } from "../../../src/cli/progress.ts";
import { summaryLines } from "../../../src/cli/summary.ts";
import { board } from "../../../src/cli/view/board.ts";
import { hang, paint } from "../../../src/cli/view/line.ts";
import { timeLeftMs } from "../../../src/core/time-left.ts";
import { waitsForPerson } from "../../../src/core/waiting.ts";
import { busyRun, makeRun } from "./runs.ts";

const linesOf = ({ state, now }, frame = {}) => board(state, { now, columns: 79, rows: 22, mark: "*", ...frame });
const text = (lines) => lines.map((line) => paint(line, false)).join("\n");
const awkward = fc
  .array(
    fc.constantFrom(
      "word",
      " ",
      "検索",
      "👩‍💻",
      "é",
      "\n",
      "\t",
      "\r",
      "\x1b[2J",
      "\x1b]0;title\x07",
      "\x9b",
      "\u202e",
    ),
    { maxLength: 120 },
  )
  .map((parts) => parts.join(""));

test("a run with no plan yet", () => {
  const run = makeRun();
  run.start({ kind: "baseline" });
  run.wait(3);
  expect(`\n${text(linesOf(run))}`).toMatchInlineSnapshot(`
    "
      A shop                                                                     3s
      ───────────────────────────────────────  starting

      Checks        taking the baseline: set-up, then the checks                 3s
      Spend         $0.00 of $25.00"
  `);
});

test("a busy run", () => {
  expect(`\n${text(linesOf(busyRun()))}`).toMatchInlineSnapshot(`
    "
      A shop                                                                 5m 02s
      ━━━━━━━━━╍╍╍╍╍╍╍╍╍╍╍╍╍╍╍───────────────  2 of 8 tasks · about 12m left

      * cart        developer  Edit src/cart.ts                              1m 02s
      * search      developer  Build search.                                    12s
      * review      qa         Bash npm test                                    12s

      Waiting       until 09:06:32, in 1m 30s · The API is busy.
      Needs you     payment: Which provider?
      Failed        export: It failed 3 times in the same way. Tests fail.
      Queue         checking orders                                             12s
      Review        0 of 2 changes reviewed
      Spend         $3.00 of $25.00 · forecast $6.50 to $10.00"
  `);
});

test("a short window keeps the progress, the spend and the first thing in the way", () => {
  expect(`\n${text(linesOf(busyRun(), { rows: 9, columns: 59, quiet: true }))}`).toMatchInlineSnapshot(`
    "
      A shop                                             5m 02s
      ━━━━━━╍╍╍╍╍╍╍╍╍╍──────────  2 of 8 tasks · about 12m left
      * cart        developer  Build cart.               1m 02s
        and 2 more
      Waiting       until 09:06:32, in 1m 30s · The API is bus…
        and 2 more
      Queue         checking orders                         12s
      Review        0 of 2 changes reviewed
      Spend         $3.00 of $25.00 · forecast $6.50 to $10.00"
  `);
});

test("it fits any window, and whatever an agent writes stays text", () => {
  const window = fc.record({ columns: fc.integer({ min: 0, max: 120 }), rows: fc.integer({ min: -3, max: 20 }) });
  fc.assert(
    fc.property(awkward, window, (words, frame) => {
      const lines = linesOf(busyRun(words, words), frame);
      expect(lines.length).toBeLessThanOrEqual(Math.max(0, frame.rows));
      for (const line of lines) {
        const bare = paint(line, false);
        expect(measure(bare).width).toBeLessThanOrEqual(frame.columns);
        expect(bare).not.toMatch(/[\p{Cc}\u202e]/u);
        expect(stripVTControlCharacters(paint(line, true)).trimEnd()).toBe(bare);
      }
    }),
    { seed: 1, numRuns: 150 },
  );
});

test("wrapping loses no word, and keeps within the edge", () => {
  const prose = fc.array(fc.constantFrom("a", "word", " ", " ", "検索", "x".repeat(50))).map((parts) => parts.join(""));
  fc.assert(
    fc.property(prose, fc.integer({ min: 24, max: 80 }), (words, columns) => {
      const lines = hang(["  "], words, columns).map((line) => paint(line, false));
      expect(lines.join("").replaceAll(" ", "")).toBe(words.replaceAll(" ", ""));
      for (const line of lines) expect(measure(line).width).toBeLessThanOrEqual(columns);
    }),
    { seed: 1 },
  );
});

test("the log names an agent by its task or role", () => {
  const line = (key) => logLine({ type: "activity", key, text: "Read a.js", at: 0 }, makeRun().state, true);
  expect(line("review:qa:3")).toMatch(/ qa: Read a.js$/);
  expect(line("develop:12")).toMatch(/ 12: Read a.js$/);
});

test("a pause at the cap still names the tasks that are stuck, and ends with the next command", () => {
  const run = busyRun();
  run.record({ type: "run.paused", reasons: ["The cap is reached."], next: "slipway resume --budget 50" });
  expect(text(summaryLines(run.state, 79)).split("\n").slice(-5)).toEqual([
    "PAUSED",
    "  - The cap is reached.",
    "  - Task payment needs a person: Which provider?",
    "  - Task export failed. It failed 3 times in the same way. Tests fail.",
    "Next: slipway resume --budget 50",
  ]);
});

test("a pause before any plan lists the questions, and judges nothing", () => {
  const run = makeRun();
  const questions = ["Which port?", "Which path?"].map((question) => ({ question, default: "Any" }));
  run.record({ type: "work.added", work: { request: "A shop", context: "", sections: [], criteria: [], tasks: [] } });
  run.record({ type: "spec.written", spec: { size: "small", criteria: [], questions } });
  run.state.limits.answers = "nobody";
  const { reason, next } = waitsForPerson(run.state, { kind: "ask" });
  run.record({ type: "run.paused", reasons: [reason], next });
  const summary = text(summaryLines(run.state, 79));
  expect(summary).toMatch(/^A shop .*\n {2}Plan {2}none yet\n {2}Cost .*\n\nPAUSED/);
  expect(summary).toContain("\n    1. Which port? [Any]\n    2. Which path? [Any]\n");
});

test("a brief that waits judges nothing either", () => {
  const { state } = makeRun();
  state.brief = { cleared: false };
  expect(text(summaryLines(state, 79))).toMatch(/^A shop .*\n {2}Plan {2}none yet\n {2}Cost /);
});

test("a rejection gives each reason once, and each way on whole", () => {
  const run = busyRun();
  run.record({ type: "run.finished", status: "rejected", reasons: ["Task export failed. Tests fail."] });
  const summary = text(summaryLines(run.state, 79));
  expect(summary.match(/Task export failed/g)).toHaveLength(1);
  expect(summary).toMatch(/Next: slipway resume --retry\n(.*\n){2} {2}or: slipway discard$/);
});

test("time left follows the run's own pace, its lanes and its longest chain, and leaves pauses out", () => {
  const minutesLeft = (tasks, lanes) => {
    const run = makeRun({ first: [], ...tasks }, { lanes });
    run.develop("first");
    run.wait(60);
    expect(timeLeftMs(run.state, run.now)).toBeUndefined();
    run.submit("first", 0.01);
    run.land("first");
    run.record({ type: "run.paused", reasons: [], next: "" });
    run.wait(3600);
    run.sit();
    expect(run.state.workedMs).toBe(60_000);
    return timeLeftMs(run.state, run.now) / 60_000;
  };
  // Each has a minute for the last review.
  expect(minutesLeft({ a: [], b: [], c: [], d: [] }, 4)).toBe(2);
  expect(minutesLeft({ a: [], b: [], c: [], d: [] }, 2)).toBe(3);
  expect(minutesLeft({ a: [], b: ["a"], c: ["b"], d: ["c"] }, 4)).toBe(5);
});
