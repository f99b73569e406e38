// One request on one tiny project, and the hidden tests that score what came of it.
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";

const CASES = fileURLToPath(new URL("cases", import.meta.url));
const PACKAGE = { private: true, type: "module", scripts: { test: "node --test" } };

/** A cap in dollars cannot hold a model that has no known price. */
export const UNPRICED_TOKENS = 2_000_000;

export function caseNames(): string[] {
  return readdirSync(CASES, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? entry.name : []));
}

export function requestOf(name: string): string {
  return readFileSync(join(CASES, name, "request.md"), "utf8").trim();
}

/** Makes the case's repository, which holds nothing of the hidden tests. */
export async function stage(name: string, dir: string): Promise<void> {
  cpSync(join(CASES, name, "project"), dir, { recursive: true });
  writeFileSync(join(dir, "package.json"), `${JSON.stringify({ name, ...PACKAGE }, null, 2)}\n`);
  mkdirSync(join(dir, ".slipway"));
  writeFileSync(join(dir, ".slipway", "config.toml"), `unpriced_tokens = ${UNPRICED_TOKENS}\n`);
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  const git = execa({ cwd: dir, env, extendEnv: false });
  await git`git init -qb main`;
  await git`git add -A`;
  await git`git -c user.name=Slipway -c user.email=slipway@localhost commit -qm Start`;
}

/** A model wrote the code under test, so it runs in the sandbox, in a throwaway copy of the run branch. */
export async function score(name: string, cli: string, dir: string): Promise<{ passed: string[]; failed: string[] }> {
  const hidden = readFileSync(join(CASES, name, "hidden.js"), "utf8");
  const input = `cat > hidden.mjs <<'HIDDEN'\n${hidden}HIDDEN\nnode --test-reporter=tap hidden.mjs\n`;
  const shell = [cli, "try", "--shell", "-C", dir];
  const { stdout, stderr, timedOut } = await execa(process.execPath, shell, { input, reject: false, timeout: 180_000 });
  const tests = [...hidden.matchAll(/^test\("(.+?)"/gm)].map(([, test]) => test as string);
  // Only a named pass counts, so code that exits early, hangs or cannot be imported scores nothing.
  const passes = new Set([...stdout.matchAll(/^ok \d+ - (.+)$/gm)].map(([, test]) => test));
  if (passes.size === 0) console.error(timedOut ? "The hidden tests did not end." : stderr);
  return { passed: tests.filter((test) => passes.has(test)), failed: tests.filter((test) => !passes.has(test)) };
}
