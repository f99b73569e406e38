import { expect, test, vi } from "vitest";
import { labelAdapter } from "../../../src/sources/trackers/github/backlog.ts";
import { checksOn } from "../../../src/sources/trackers/github/ci.ts";
import { GitHub } from "../../../src/sources/trackers/github/client.ts";
import { makeRepo } from "../../support/repo.ts";
import { startGitHub } from "./github-server.ts";
import { useEnv } from "./support.ts";

async function connected() {
  const hub = await startGitHub(makeRepo({ "a.txt": "a" }));
  useEnv(hub.env);
  return { hub, github: await GitHub.connect({ host: "git.example.com", owner: "acme", repo: "shop" }) };
}

test("a workflow's run counts until a later one replaces it, with or without check runs", async () => {
  const { hub, github } = await connected();
  /** Each is "workflow event conclusion", and then its one job's conclusion if it has a job. */
  const resultsOf = async (...lines) => {
    const all = lines.map((line, id) => [id, ...line.split(" ")]);
    hub.ci = () => ({
      workflows: all.map(([id, name, event, conclusion]) => {
        const status = conclusion === "running" ? "in_progress" : "completed";
        return { id, name, event, status, conclusion, workflow_id: name, check_suite_id: id };
      }),
      runs: all.flatMap(([id, , , , conclusion]) =>
        conclusion ? { id, name: "build", status: "completed", conclusion, check_suite: { id } } : [],
      ),
    });
    return (await checksOn(github, "abc")).map(({ result }) => result).join(" ");
  };
  expect(await resultsOf("ci pull failure failure", "ci pull success success")).toBe("passed");
  expect(await resultsOf("ci push cancelled cancelled", "ci pull success success")).toBe("passed");
  expect(await resultsOf("ci push failure failure", "ci pull success success")).toBe("failed passed");
  expect(await resultsOf("ci pull failure failure", "docs pull success success")).toBe("failed passed");
  expect(await resultsOf("ci pull failure failure", "ci pull skipped skipped")).toBe("failed void");
  expect(await resultsOf("ci pull running success")).toBe("passed pending");
  expect(await resultsOf("ci pull startup_failure", "docs pull success success", "tag push skipped")).toBe(
    "passed stuck",
  );
});

test("an issue waits for those of its repository that it is marked as blocked by", async () => {
  const { hub } = await connected();
  const blockedBy = [hub.addIssue({ title: "first" }), { number: 7, repository_url: "elsewhere" }];
  hub.addIssue({ title: "second", blockedBy, issue_dependencies_summary: { blocked_by: 2 } });
  const adapter = await labelAdapter("git.example.com/acme/shop", "build");
  for (const whole of [true, false]) {
    await adapter.pull(whole);
    expect(adapter.issues.get("2").blockers.map(({ id }) => id)).toEqual(["1"]);
  }
});

test("an answer that is marked as deprecated prints nothing", async () => {
  const { hub, github } = await connected();
  const warn = vi.spyOn(console, "warn");
  hub.before = () => ({ headers: { deprecation: "true" }, body: { default_branch: "main" } });
  await github.api.rest.repos.get(github.where);
  expect(warn).not.toHaveBeenCalled();
});
