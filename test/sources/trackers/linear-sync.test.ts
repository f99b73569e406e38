import { expect, test } from "vitest";
import { adapterFor } from "../../../src/sources/trackers/adapter.ts";
import { settleAll } from "../../../src/sources/trackers/owed.ts";
import { Journal } from "../../../src/store/journal.ts";
import { runDir } from "../../../src/store/runs.ts";
import { isMutation, startLinear } from "./linear-server.ts";
import { killedAfterEach, specOf, trackedProject, useEnv } from "./support.ts";

/** A run that Linear has heard nothing of. */
async function duringOutage(features, options, projectOptions) {
  const linear = await startLinear();
  linear.env.LINEAR_TEAM_ID = "ENG";
  useEnv(linear.env);
  linear.before = () => ({ status: 503, body: "down" });
  const project = trackedProject({ files: { "app_spec.txt": specOf(features) }, ...projectOptions });
  const { run } = await project.orchestrator.build({ spec: "app_spec.txt", tracker: "linear" }, options);
  Object.assign(linear, { before: undefined }).requests.length = 0;
  return { linear, project, run };
}

test("a kill after any change makes nothing twice", async () => {
  const { linear, project } = await duringOutage([
    ["cart", { category: "web" }],
    ["checkout", { depends_on: "1" }],
  ]);
  const { kills, exitCode } = await killedAfterEach(
    linear,
    (request) => isMutation(request) && JSON.stringify(request.body),
    project.dir,
    "sync",
  );
  expect([kills, exitCode]).toEqual([6, 0]);
  const { projects, labels, issues, relations } = linear;
  expect([projects, labels, issues, relations].map(({ length }) => length)).toEqual([1, 1, 3, 1]);
  expect(issues.map((issue) => [issue.history.at(-1), linear.said(issue).length])).toEqual([
    ["Shipped", 1],
    ["Shipped", 1],
    ["Next", 1],
  ]);
});

test("500 issues take tens of requests, and a poll takes two", async () => {
  const features = Array.from({ length: 500 }, (_, index) => [
    `part ${index}`,
    { category: `area ${index % 7}`, ...(index > 0 && index < 120 && { depends_on: index }) },
  ]);
  features[499][1].depends_on = "1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12";
  const stop = new AbortController();
  const onEvent = ({ type }) => type === "baseline.taken" && stop.abort();
  const { linear, project, run } = await duringOutage(features, { signal: stop.signal }, { onEvent });

  // The answer to the second batch is lost.
  let batches = 0;
  linear.after = ({ body }) => body.query.includes("CreateIssues") && ++batches === 2;
  useEnv({ SLIPWAY_POLL_SECONDS: "" });
  expect(await settleAll(project.dir)).toEqual({ sent: [run], owed: [] });
  expect([linear.issues.length, linear.relations.length]).toEqual([501, 131]);
  expect(linear.requests.length).toBeLessThan(50);

  for (const issue of linear.issues.slice(0, 300)) linear.comment(issue, "Noted.");
  const journal = await Journal.open(runDir(project.dir, run));
  const adapter = await adapterFor(project.dir, journal);
  const requestsFor = async (whole) => {
    linear.requests.length = 0;
    await adapter.pull(whole);
    await adapter.push();
    return linear.requests.length;
  };
  expect(await requestsFor(true)).toBe(10);
  const issues = [...adapter.issues.values()];
  expect([
    issues.length,
    issues.at(-1).blockers.length,
    issues.filter(({ comments }) => comments.size > 0).length,
  ]).toEqual([500, 12, 300]);
  linear.edit(linear.issues[250], { priority: 1 });
  await requestsFor(false);
  expect(await requestsFor(false)).toBe(2);
  expect(issues[250].priority).toBeUndefined();
  expect(adapter.issues.get(linear.issues[250].id).priority).toBe(1);
  await journal.close();
});
