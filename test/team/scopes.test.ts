import { expect, test } from "vitest";
import { ProviderError, renderReport } from "../../src/index.ts";
import { edits, mockProject } from "../support/mock.ts";
import { git } from "../support/repo.ts";
import { done, moduleFiles } from "../support/team.ts";
import { edit, inTurn, manifest, read, rolesOf } from "./support.ts";

const FILE = ".aioson/context/agent-execution-add-health.json";
const pathsOf = (name) => Object.keys(moduleFiles(name));

test("scopes have their own model and paths, and integration follows; a missing host pauses until it has a fallback", async () => {
  const lanes = {
    api: { model: "api-model", write_paths: pathsOf("api") },
    ui: { host: "kimi", fallbacks: [], write_paths: ["*/ui.*"] },
  };
  const task = (id, paths = pathsOf(id)) => ({ id, detail: id, depends: [], covers: ["AC-1"], paths });
  const strays = inTurn((request) =>
    edits(request, { ...moduleFiles("api"), "src/base.js": null, "src/api.js": read(request.cwd, "src/base.js") }),
  );
  const { dir, orchestrator, calls, events } = mockProject({
    files: manifest({ development_lanes: { strategy: "split", lanes } }),
    roles: {
      planner: inTurn({ tasks: [task("both", ["src/api.js", "src/ui.js"])] }, { tasks: [task("api"), task("ui")] }),
      developer(request) {
        if (request.task === "integration") return done();
        if (request.task !== "api") return undefined;
        return strays(request) ?? edits(request, { ...moduleFiles("api"), ...moduleFiles("base") });
      },
    },
  });

  const paused = await orchestrator.build("Add health");
  expect(paused).toMatchObject({ status: "paused", reasons: [expect.stringMatching(/ui cannot run on kimi/)] });
  expect(calls()).toEqual([]);

  edit(dir, FILE, '"fallbacks": []', '"fallbacks": [{ "host": "claude", "model": "spare", "on": ["unavailable"] }]');
  const written = read(dir, FILE);
  const built = await orchestrator.resume();
  expect(built).toMatchObject({ status: "approved", reasons: [] });
  expect(rolesOf(calls()).slice(0, 4)).toEqual(["product", "spec-reviewer", "planner", "planner"]);
  expect(calls("planner")[1].prompt).toMatch(/## Scopes[\s\S]*"both" leaves the scope api/);
  const models = calls("developer").map(({ task, model }) => `${task} ${model}`);
  expect(models.sort()).toEqual(["api api-model", "api api-model", "integration undefined", "ui spare"]);
  expect(calls("developer").at(-1).task).toBe("integration");
  expect(events.find(({ type }) => type === "task.returned").report).toMatch(/src\/base.js, outside the write_paths/);
  expect(git(dir, "diff", "--name-only", "main", built.branch).split("\n").sort()).toEqual(
    [...pathsOf("api"), ...pathsOf("ui")].sort(),
  );
  expect(renderReport(await orchestrator.report())).toMatch(/ui ran on claude \\?\(spare\\?\), not kimi/);
  expect(read(dir, FILE)).toBe(written);
});

test("a fallback for capacity is not taken for an unknown model, and the manifest's limits pause the run", async () => {
  const fail = (kind) => () => Promise.reject(new ProviderError(kind, "Refused."));
  const bug = { severity: "high", title: "Wrong", detail: "It is wrong." };
  const { orchestrator, calls } = mockProject({
    files: manifest({
      agents: { dev: { model: "first", fallbacks: [{ model: "second" }] } },
      orchestration: { mode: "autopilot", max_checkpoints: 2 },
      cycle_limits: { dev_qa: 0 },
    }),
    config: { mode: "step" },
    roles: {
      developer: inTurn(fail("account"), fail("throttled")),
      qa: inTurn({ criteria: [{ id: "AC-1", result: "pass", evidence: "Ran it." }], findings: [bug] }),
    },
  });
  const reasonOf = async (outcome) => (await outcome).reasons.join();

  expect(await reasonOf(orchestrator.build("Add health"))).toMatch(/before development.*allows 2 checkpoints/);
  expect(await reasonOf(orchestrator.resume())).toMatch(/dev cannot run on claude \(first\)/);
  const spent = await orchestrator.resume();
  expect(calls("developer").map(({ model }) => model)).toEqual(["first", "first", "second"]);
  expect(spent).toMatchObject({ status: "paused", next: "slipway resume --max-rounds 1" });
  expect(calls("fixer")).toEqual([]);
  expect(await orchestrator.resume({ maxRounds: 1 })).toMatchObject({ status: "approved" });
});
