import { describe, expect, test } from "vitest";
import { changedMarks, markSource } from "../../src/sources/marks.ts";
import { parseSource } from "../../src/sources/read.ts";
import { BACKLOGS, finishing, json, read, SAVED_AS, XML } from "./examples.ts";

const mark = (text, marks = finishing(read(text))) =>
  Buffer.from(markSource(Buffer.from(text), "source", marks)).toString();
const changed = (before, after) => changedMarks(Buffer.from(before), Buffer.from(after), "source");

describe.each(Object.entries(BACKLOGS))("%s", (_, text) => {
  const marks = finishing(read(text));

  test("is ticked once, and keeps its ids", () => {
    const marked = mark(text);
    expect(read(marked).done).toBe(2);
    expect(finishing(read(marked))).toEqual(marks);
    expect(mark(marked)).toBe(marked);
    expect(mark(text, { tasks: [], criteria: [] })).toBe(text);
    expect(changed(text, marked)).toContain(marks.tasks[1] ?? marks.criteria[1].id);
  });

  test.each(Object.entries(SAVED_AS))("keeps %s", (_, save) => {
    expect(Buffer.from(markSource(save(text), "source", marks)).equals(save(mark(text)))).toBe(true);
  });

  test("loses a tick whose criterion failed", () => {
    const failed = { tasks: [], criteria: [{ ...marks.criteria[0], passes: false }] };
    expect(parseSource(markSource(Buffer.from(text), "source", failed), "source").done).toBe(0);
  });
});

test("only the marks change in JSON", () => {
  const text = '[\n\t{"id":1, "description":"It adds up",  "cost":1.50, "passes":false} // keep\n]';
  const marks = { tasks: [], criteria: [{ id: "1", passes: true, at: "now", notes: 'Says "ok"', reportPath: "r.md" }] };
  const qa = '"qa_validated":true, "last_qa_run":"now", "qa_notes":"Says \\"ok\\"", "qa_report_path":"r.md"';
  expect(mark(text, marks)).toBe(text.replace("false", `true, ${qa}`));
});

test("statuses take the file's own word, and subtasks go with their task", () => {
  const text = BACKLOGS.taskmaster.replace('"done"', '"completed"');
  expect(mark(text)).toBe(text.replaceAll('"pending"', '"completed"'));
});

test("a finished sprint is completed, and no longer failed", () => {
  expect(mark(BACKLOGS.sprint)).toBe(
    BACKLOGS.sprint.replace("[ ]", "[x]").replace("active", "completed").replace(" [status: failed]", ""),
  );
});

test("a damaged file, or one without marks, comes back as it was", () => {
  const cycle = "### [ ] a [depends: a]\n";
  for (const text of [cycle, XML, BACKLOGS.prd.slice(0, -5)])
    expect(mark(text, finishing(read(BACKLOGS.prd)))).toBe(text);
  expect(mark(cycle)).toBe(cycle);
});

test("the guard names changed progress, and lets other edits through", () => {
  const first = { id: 1, description: "It adds up", passes: false };
  const second = { id: 2, description: "It takes away", passes: false, qa_validated: false };
  expect(changed(json([first]), json([second, { ...first, description: "It sums" }]))).toEqual([]);
  expect(
    changed(
      json([first]),
      json([
        { ...first, qa_notes: "Fine" },
        { ...second, passes: true },
      ]),
    ),
  ).toEqual(["1", "2"]);
});
