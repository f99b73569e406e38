import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import pLimit from "p-limit";
import { afterAll } from "vitest";
import { judgeBatch } from "../../../src/checks/evidence/index.ts";
import { defaultConfig } from "../../../src/store/config/defaults.ts";
import { openRepo } from "../../../src/workspace/git/repo.ts";
import { commit, git, makeRepo, scratch } from "../../support/repo.ts";

export const UNIT = { name: "test", kind: "unit", command: "node --test", tool: "node-test" };
export const NPM_TEST = { ...UNIT, command: "npm test" };

export const manifest = (scripts = { test: "node --test" }) => JSON.stringify({ type: "module", scripts }, null, 2);

/** A test file that imports `names` from a module in `src`. */
export const testFile = (module, names, ...tests) =>
  [
    'import assert from "node:assert/strict";',
    'import { describe, test } from "node:test";',
    `import { ${names} } from "../src/${module}.js";`,
    "",
    ...tests,
    "",
  ].join("\n");

export const ADDS = 'test("adds", () => {\n  assert.equal(add(1, 2), 3);\n  assert.equal(add(-1, 1), 0);\n});';
export const HALVES = 'test("halves", () => {\n  assert.equal(half(8), 4);\n});';
export const MATH = "export const add = (a, b) => a + b;\nexport const half = (n) => n / 2;\n";
export const BROKEN_MATH = MATH.replace("a + b", "a - b");
export const mathTests = (...tests) => testFile("math", "add, half", ...tests);
export const PROJECT = {
  "package.json": manifest(),
  "src/math.js": MATH,
  "test/math.test.js": mathTests(ADDS, HALVES),
};

/** An honest new module with its test. */
export const feature = (name) => ({
  [`src/${name}.js`]: `export const ${name} = (n) => n * 2;\n`,
  [`test/${name}.test.js`]: testFile(name, name, `test("${name} doubles", () => assert.equal(${name}(2), 4));`),
});

// Results are kept by tree, so the tests of a file pay for their common starting point once.
const sharedCache = realpathSync(mkdtempSync(join(tmpdir(), "slipway-results-")));
afterAll(() => rmSync(sharedCache, { recursive: true, force: true }));

/** A real repository, with plain checkouts in place of lanes. `checkouts` lists the commits that were lent. */
export async function makeBench(files = PROJECT, { checks = [UNIT], config = {}, ownCache = false, setUp } = {}) {
  const dir = makeRepo(files);
  const home = scratch();
  const checkouts = [];
  const limit = pLimit(2);
  const withCheckout = (at, use) =>
    limit(async () => {
      const lane = join(home, String(checkouts.push(at)));
      const place = placeIn(join(lane, "work"), join(lane, "tmp"), config.env);
      const env = { GIT_INDEX_FILE: join(lane, "index") };
      await execa("git", ["--work-tree", place.dir, "read-tree", "-u", "--reset", at], { cwd: dir, env });
      await setUp?.(place);
      return use(place);
    });
  const bench = {
    repo: await openRepo(dir),
    withCheckout,
    config: { ...defaultConfig(), ...config },
    cacheDir: ownCache ? join(home, "results") : sharedCache,
    screenshotDir: join(home, "screenshots"),
  };
  const base = git(dir, "rev-parse", "HEAD");
  let count = 0;
  const entry = (change, declared = {}) => ({
    task: `t${++count}`,
    commit: commit(dir, change),
    kind: "feature",
    depends: [],
    covers: [],
    testChanges: [],
    proofs: [],
    accepted: [],
    ...declared,
  });
  const judge = (entries, rest = {}) => judgeBatch(bench, { base, entries, checks, stories: [], ...rest });
  return { dir, home, base, bench, checks, checkouts, entry, judge };
}

/** Judges one change to a project. */
export async function judgeOne(change, declared = {}, { files = PROJECT, ...options } = {}) {
  const { entry, judge } = await makeBench(files, options);
  return judge([entry(change, declared)]);
}

function placeIn(dir, tmp, always) {
  for (const folder of [dir, tmp]) mkdirSync(folder, { recursive: true });
  const PATH = `${join(import.meta.dirname, "../../../node_modules/.bin")}:${process.env.PATH}`;
  const exec = async (command, { cwd = ".", env, timeoutSeconds = 120 } = {}) => {
    const { exitCode, timedOut, durationMs, stdout, stderr } = await execa("bash", ["-c", command], {
      cwd: join(dir, cwd),
      env: { PATH, HOME: tmp, TMPDIR: tmp, CI: "true", npm_config_update_notifier: "false", ...always, ...env },
      extendEnv: false,
      stdin: "ignore",
      reject: false,
      timeout: timeoutSeconds * 1000,
    });
    return { exitCode, timedOut, durationMs, stdout, stderr, refusedHosts: [] };
  };
  return { dir, tmp, port: 0, ownNetwork: false, exec };
}
