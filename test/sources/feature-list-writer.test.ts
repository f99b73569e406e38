import { expect, test } from "vitest";
import { renderFeatureList } from "../../src/sources/feature-list-writer.ts";
import { BACKLOGS, json, read, SAVED_AS } from "./examples.ts";

const CRITERIA = [
  { id: "1", text: "It adds two numbers", steps: ["Add 1 and 2"], priority: 1, category: "maths", imported: true },
  { id: "007", text: "It takes one away", depends: ["1"], timeoutMinutes: 5 },
];
const render = (criteria, existing) => Buffer.from(renderFeatureList(criteria, Buffer.from(existing)));

test("a new list reads back as the same criteria", () => {
  expect(read(renderFeatureList(CRITERIA)).criteria).toEqual(CRITERIA);
  expect(read(render(CRITERIA, '{"features": []}')).criteria).toEqual(CRITERIA);
});

test("appends only what an existing list lacks, in its layout", () => {
  const known = read(BACKLOGS.feature_list).criteria;
  const grown = render([...known, ...CRITERIA], BACKLOGS.feature_list).toString();
  expect(read(grown).criteria).toEqual([...known, ...CRITERIA]);
  expect(grown).toBe(json(JSON.parse(grown)));
  expect(render(CRITERIA, grown).toString()).toBe(grown);
  expect(render(CRITERIA, SAVED_AS.CRLF(BACKLOGS.feature_list)).toString()).toBe(SAVED_AS.CRLF(grown).toString());
});

test("refuses to add to a damaged list", () => {
  expect(() => render(CRITERIA, '[\n{"description": "a"')).toThrow(/line 2.*not valid JSON/);
  expect(() => render(CRITERIA, BACKLOGS.taskmaster)).toThrow(/another format/);
});
