// Lanes and config that tests make in this process stay out of the home folder of whoever runs them.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

const home = realpathSync(mkdtempSync(join(tmpdir(), "slipway-home-")));
process.env.XDG_STATE_HOME = join(home, "state");
process.env.XDG_CONFIG_HOME = join(home, "config");
afterAll(() => rmSync(home, { recursive: true, force: true, maxRetries: 3 }));
