import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { bundleCli } from "../../scripts/bundle-cli.mjs";

export default async function build() {
  const outDir = process.env.TEST_BUILD;
  const flags = ["--project", "tsconfig.build.json", "--outDir", outDir, "--noCheck", "--declaration", "false"];
  spawnSync("node_modules/.bin/tsc", flags, { stdio: "inherit" });
  await bundleCli(outDir);
  return () => rmSync(outDir, { recursive: true, force: true });
}
