// A worker runs many test files, so that it loads the product once. Each file gets its own environment and helpers.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, vi } from "vitest";

const before = { ...process.env };
// Lanes and config that tests make in this process stay out of the home folder of whoever runs them.
const home = realpathSync(mkdtempSync(join(tmpdir(), "slipway-home-")));
process.env.XDG_STATE_HOME = join(home, "state");
process.env.XDG_CONFIG_HOME = join(home, "config");

afterAll(() => {
  rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, before);
  vi.resetModules();
});
