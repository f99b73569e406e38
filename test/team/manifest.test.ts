import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { UsageError } from "../../src/core/errors.ts";
import { isInScope, scopeOf, scopeProblems } from "../../src/core/scopes.ts";
import { fixPaths } from "../../src/team/bounds.ts";
import { readManifest } from "../../src/team/manifest.ts";
import { parseSpec, renderSpec } from "../../src/team/spec-text.ts";
import { scratch, writeFiles } from "../support/repo.ts";

function load(data, root = scratch()) {
  writeFiles(root, { "m.json": typeof data === "string" ? data : JSON.stringify(data), "api.md": "Use REST." });
  const warnings = [];
  return { ...readManifest(root, join(root, "m.json"), (text) => warnings.push(text)), warnings };
}

const entry = (more) => ({ enabled: true, host: "claude", mode: "external", model: "configured-default", ...more });
const lanes = (lanes, strategy = "split") => ({ version: 2, development_lanes: { strategy, lanes } });

test("version 1 has no mode of its own, and what cannot be honoured is said", () => {
  const team = load({
    version: 1,
    host: "codex",
    agents: {
      dev: entry({ model: "opus", writable_roots: ["/srv"], reasoning_effort: "high" }),
      qa: entry({ enabled: false }),
      tester: entry(),
      pentester: entry({ enabled: false }),
    },
    cycle_limits: { dev_qa: 3, tester: 0 },
  });
  expect(team).toMatchObject({ enabled: ["tester"], mode: undefined, cycleLimits: { qa: 3, tester: 0 } });
  expect(team.seats).toMatchObject({
    fixer: { model: "opus", effort: "high" },
    qa: { model: undefined },
    validator: { host: "codex" },
  });
  expect(team.warnings.join()).toMatch(/qa cannot be disabled.*do not widen the sandbox/);
});

test("a fallback needs the policy's leave, and is for capacity unless it says otherwise", () => {
  const agents = { dev: entry({ fallbacks: [{ model: "sonnet" }, { host: "codex", on: ["unavailable"] }] }) };
  const under = (capacity_policy) => load({ version: 2, agents, capacity_policy });
  expect(under({ strategy: "pause" }).seats.developer.fallbacks).toEqual([]);
  expect(under({ strategy: "fallback" })).toMatchObject({
    seats: { developer: { fallbacks: [{ host: "claude", model: "sonnet", on: ["capacity"] }] } },
    warnings: [expect.stringContaining("allow_cross_host")],
  });
  expect(under(undefined).seats.developer.fallbacks).toHaveLength(2);
});

test("tasks belong to a scope by their paths", () => {
  const all = {
    api: entry({ write_paths: ["src\\api\\**", "./test/api/"], prompt: "api.md" }),
    ui: entry({ write_paths: ["app/(shop)/[id]/**", "*.css"] }),
    off: entry({ enabled: false, write_paths: [] }),
  };
  const team = load(lanes(all));
  const [api, ui] = team.scopes;
  expect(team.scopes.map(({ name, notes }) => [name, notes])).toEqual([
    ["api", "Use REST."],
    ["ui", ""],
  ]);
  const inApi = ["src/api", "src/api/.hidden", "test/api/a/b.js", "src/api2/a.js", "src/a.js"];
  expect(inApi.map((path) => isInScope(api, path))).toEqual([true, true, true, false, false]);
  expect(["app/(shop)/[id]/page.js", "app/shop/[id]/page.js"].map((path) => isInScope(ui, path))).toEqual([
    true,
    false,
  ]);
  const tasks = [["src/api/"], ["src/api/a.js", "a.css"], ["README.md"], []].map((paths, id) => ({ id, paths }));
  expect(tasks.map((task) => scopeOf(team, task)?.name)).toEqual(["api", undefined, undefined, undefined]);
  expect(scopeProblems(team, tasks)).toEqual([expect.stringMatching(/"1".*a.css/), expect.stringMatching(/"3"/)]);
  expect(load(lanes(all, "single")).scopes).toEqual([]);
});

test.each([
  [{ version: 3 }, /"version": expected 1 or 2/],
  [{ version: 2, agents: { testr: {} } }, /agents\.tester/],
  [lanes({ api: { write_paths: ["../other/**"] } }), /inside the repository/],
  [lanes({ api: { enabled: true } }), /needs write_paths/],
  ['{\n"version": 2\n"host": "claude"}', /m\.json:3: .*comma/],
  ["[".repeat(100_000), /nested too deeply/],
])("a bad manifest is refused with its cause (%#)", (data, cause) => {
  expect(() => load(data)).toThrow(cause);
});

test("any JSON is read, or refused as the person's to mend", () => {
  const root = scratch();
  const key = fc.constantFrom("agents", "development_lanes", "orchestration", "cycle_limits", "chain_work_policy");
  const property = fc.property(key, fc.jsonValue(), (field, value) => {
    try {
      expect(load({ version: 2, [field]: value }, root).manifest).toBe("m.json");
    } catch (error) {
      expect(error).toBeInstanceOf(UsageError);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test("a correction has at most 3 behaviour paths and 5 in all, each an exact file", () => {
  const files = ["package.json", "src/a.js"];
  const three = ["src/a.js", "src/b.js", "src/c.js"];
  const five = [...three, "test/a.test.js", "README.md"];
  expect(fixPaths(five, files)).toEqual(five);
  expect(fixPaths(["/lanes/3/src/new.js", "./src/new.js"], files)).toEqual(["src/new.js"]);
  for (const paths of [[...three, "src/d.js"], [...five, "test/b.test.js"], ["src"], ["src/*"], ["../a.js"], []])
    expect(fixPaths(paths, files)).toBeUndefined();
});

test("a spec is read back as it was written, and what a person adds is kept", () => {
  const criteria = [{ id: "C2", text: "# Odd\n- text", steps: ["Open it"] }];
  const lists = { criteria, requirements: ["Be quick"], edgeCases: ["None"], risks: ["Races"] };
  const text = renderSpec("Title", lists);
  expect(parseSpec(text, [])).toEqual(lists);
  const edited = parseSpec(
    `${text.replace("## Req", "* Another\n\n## Req")}\n## Notes\nNo cookies.`.replaceAll("\n", "\r\n"),
    [],
  );
  expect(edited.criteria).toEqual([...criteria, { id: "C2-2", text: "Another" }]);
  expect(edited.requirements).toEqual(["Be quick", "No cookies."]);
});
