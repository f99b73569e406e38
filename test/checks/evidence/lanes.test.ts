import { expect, onTestFinished, test, vi } from "vitest";
import { openRepo } from "../../../src/workspace/git/repo.ts";
import { Lanes } from "../../../src/workspace/lanes/lanes.ts";
import { openSandbox } from "../../../src/workspace/sandbox/sandbox.ts";
import { scratch } from "../../support/repo.ts";
import { ADDS, BROKEN_MATH, feature, HALVES, makeBench, mathTests, NPM_TEST, PROJECT } from "./bench.ts";

test("the rules hold in sandboxed lanes that are used again", async () => {
  vi.stubEnv("XDG_STATE_HOME", scratch());
  onTestFinished(() => vi.unstubAllEnvs());
  const { dir, bench, entry, judge } = await makeBench(PROJECT, { checks: [NPM_TEST], ownCache: true });
  const { config } = bench;
  const repo = await openRepo(dir);
  const sandbox = await openSandbox({ config, checkout: dir, gitDir: repo.gitDir, home: repo.home });
  const lanes = new Lanes({ repo, sandbox, config });
  onTestFinished(() => lanes.close().then(() => sandbox.close()));
  Object.assign(bench, { repo, withCheckout: lanes.withCheckout.bind(lanes) });

  const honest = entry(feature("a"));
  expect(await judge([honest])).toMatchObject({ tasks: { t1: { redTests: ["test/a.test.js › a doubles"] } } });
  const bent = mathTests(ADDS.replace("3)", "-1)").replace("0)", "-2)"), HALVES);
  const cheat = entry({ "src/math.js": BROKEN_MATH, "test/math.test.js": bent });
  expect((await judge([cheat], { base: honest.commit })).report).toMatch(/as they were before/);
});
