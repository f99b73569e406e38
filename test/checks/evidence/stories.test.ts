import { expect, test } from "vitest";
import { takeBaseline } from "../../../src/checks/evidence/index.ts";
import { makePlace } from "../../support/place.ts";
import { makeBench } from "./bench.ts";

const story = (criterion, value) => ({
  id: `first/${criterion}`,
  criterion,
  title: `It says ${value}`,
  steps: [
    { action: "run", target: "node cli.js" },
    { action: "expectOutput", value },
  ],
  paths: ["cli.js"],
});
const stories = [story("C1", "Hello"), story("C2", "world"), story("C3", "never")];

test("a broken story blocks until a reviewer accepts that it is stale", async () => {
  const { bench, base, entry, judge } = await makeBench(
    { "cli.js": 'console.log("Hello world");' },
    { checks: [], config: { checks: [] } },
  );
  const plain = bench.withCheckout;
  bench.withCheckout = (commit, use) => plain(commit, async ({ dir }) => use(await makePlace(dir)));
  expect(await takeBaseline(bench, { commit: base, checks: [], stories })).toMatchObject({
    redStories: ["first/C3"],
    problems: [],
  });

  const task = entry({ "cli.js": 'console.log("Goodbye world");' });
  const { report } = await judge([task], { stories });
  expect(report).toContain("first/C1");
  expect(report).not.toContain("first/C3");

  const accepted = [{ kind: "story", test: "first/*", reason: "It says goodbye now", covers: ["first/C1"] }];
  expect(await judge([{ ...task, accepted }], { stories: stories.slice(0, 2) })).toMatchObject({
    staleStories: ["first/C1"],
    summaries: [{ kind: "stories", status: "passed", counts: { passed: 1 } }],
    tasks: { t1: { exceptions: accepted } },
  });
});
