import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";

export default function build() {
  const outDir = process.env.TEST_BUILD;
  const flags = ["--project", "tsconfig.build.json", "--outDir", outDir, "--noCheck", "--declaration", "false"];
  spawnSync("node_modules/.bin/tsc", flags, { stdio: "inherit" });
  return () => rmSync(outDir, { recursive: true, force: true });
}
