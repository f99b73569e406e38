import { renameSync } from "node:fs";
import { join } from "node:path";
import { scratch, writeFiles } from "./repo.ts";

/** With `env`, a Node process reads the time from this clock. */
export function movableClock() {
  const folder = scratch();
  const moved = JSON.stringify(join(folder, "moved.json"));
  writeFiles(folder, {
    "clock.cjs": `const now = Date.now;
      Date.now = () => now() + (require("fs").existsSync(${moved}) ? require(${moved}) : 0);`,
  });
  return {
    env: { NODE_OPTIONS: `--require ${folder}/clock.cjs` },
    /** It moves once. */
    skip(ms) {
      writeFiles(folder, { draft: String(ms) });
      renameSync(join(folder, "draft"), join(folder, "moved.json"));
    },
  };
}
