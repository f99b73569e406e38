import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { defaultConfig } from "../../../src/store/config/defaults.ts";
import { openRepo } from "../../../src/workspace/git/repo.ts";
import { Lanes } from "../../../src/workspace/lanes/lanes.ts";
import { openSandbox } from "../../../src/workspace/sandbox/sandbox.ts";
import { git, scratch } from "../../support/repo.ts";

export const work = { ref: "refs/slipway/run/work/one" };

/** Lanes of this repository, in the real sandbox. */
export async function openLanes(dir, settings = {}) {
  // Behind a link, as many home folders are.
  const state = join(scratch(), "state");
  symlinkSync(scratch(), state);
  vi.stubEnv("XDG_STATE_HOME", state);
  const repo = await openRepo(dir);
  const config = { ...defaultConfig(), ...settings };
  const sandbox = await openSandbox({ config, checkout: repo.root, gitDir: repo.gitDir, home: repo.home });
  const notes = [];
  const lanes = new Lanes({ repo, sandbox, config, onNote: (text) => notes.push(text) });
  onTestFinished(async () => {
    await lanes.close();
    await sandbox.close();
    vi.unstubAllEnvs();
  });
  const base = git(dir, "rev-parse", "HEAD");
  const develop = (options = {}) => lanes.acquire({ purpose: "develop", commit: base, ...options });
  const changed = async (commit) => (await repo.changes(base, commit)).map(({ path }) => path);
  return { repo, lanes, notes, base, develop, changed };
}

export async function run(place, command) {
  const result = await place.exec(command);
  if (result.exitCode !== 0) throw new Error(`${command}\n${result.stdout}${result.stderr}`);
  return result.stdout.trimEnd();
}

export function read(lane, path) {
  const file = join(lane.place.dir, path);
  return existsSync(file) ? readFileSync(file, "utf8") : undefined;
}
