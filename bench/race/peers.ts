import { existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";

const PACKAGES = ["ralph-tui@0.11.0", "ralphy-cli@4.7.2", "bun@1"];

/** Installs them outside the project, beside a link to the runtime that Slipway bundles. Gives the folder for PATH. */
export async function installPeers(): Promise<string> {
  const home = join(tmpdir(), "slipway-bench-peers");
  const bin = join(home, "node_modules", ".bin");
  if (!["ralph-tui", "ralphy", "bun"].every((name) => existsSync(join(bin, name)))) {
    mkdirSync(home, { recursive: true });
    await execa("npm", ["install", "--prefix", home, ...PACKAGES], { stdout: process.stderr });
  }
  const runtime = createRequire(import.meta.url).resolve(
    `@anthropic-ai/claude-agent-sdk-${process.platform}-${process.arch}/package.json`,
  );
  rmSync(join(bin, "claude"), { force: true });
  symlinkSync(join(dirname(runtime), "claude"), join(bin, "claude"));
  return bin;
}
