import { basename, dirname, join } from "node:path/posix";
import { parse as parseJsonc } from "jsonc-parser";
import picomatch from "picomatch";
import { parseDocument } from "yaml";
import { type CheckKind, isTestCheck } from "../core/evidence.ts";
import { unique } from "../core/lists.ts";
import { nodeManager } from "../core/package-managers.ts";
import { type Found, filesIn, isInside, projectDirs } from "./detect-tree.ts";
import { type Manifest, readManifest } from "./manifest.ts";
import { toolOf } from "./tools/index.ts";
import { type Call, callsOf } from "./tools/support/calls.ts";
import { watchCause } from "./tools/support/causes.ts";
import { fixes } from "./tools/support/rewrites.ts";
import type { Tree } from "./tree.ts";

/** The first that is fit to be a check is taken. */
const SCRIPTS: [CheckKind, string[]][] = [
  ["lint", ["lint", "lint:check", "lint:ci", "check:lint"]],
  ["types", ["typecheck", "type-check", "check-types", "check:types", "types:check", "test:types", "tsc"]],
  ["build", ["build"]],
  ["unit", ["test", "test:unit", "test:ci", "test:run"]],
  ["e2e", ["test:e2e", "e2e", "test:playwright"]],
];

/** For a kind with no script: the dependency, the file that shows it is in use, and the command. */
const BARE_TOOLS: [CheckKind, string, RegExp, string][] = [
  ["lint", "@biomejs/biome", /^biome\.jsonc?$/, "biome check ."],
  ["lint", "eslint", /^(?:eslint\.config\.|\.eslintrc)/, "eslint ."],
  ["types", "typescript", /^tsconfig\.json$/, "tsc --noEmit"],
  ["unit", "vitest", /\.(?:test|spec)\.[cm]?[jt]sx?$/, "vitest run"],
  ["unit", "jest", /\.(?:test|spec)\.[cm]?[jt]sx?$|__tests__\//, "jest"],
  ["unit", "mocha", /^test\/[^/]+\.[cm]?js$|^\.mocharc/, "mocha"],
  ["unit", "ava", /(?:^test\/.*|[._-](?:test|spec)|^test)\.[cm]?js$/, "ava"],
  ["e2e", "@playwright/test", /^playwright\.config\./, "playwright test"],
];
/** The files that each finds, what they import, and its command. */
const BUILT_IN_RUNNERS: [RegExp, RegExp, string][] = [
  [/(?:^test\/.*|[._-]test)\.[cm]?js$/, /["']node:test["']/, "node --test"],
  [/[._](?:test|spec)\.[cm]?[jt]sx?$/, /["']bun:test["']/, "bun test"],
];
const EXEC: Record<string, string> = { npm: "npx --no --", pnpm: "pnpm exec", yarn: "yarn run" };

interface Candidate extends Found {
  calls: Call[];
}

async function managerOf(tree: Tree, dir: string): Promise<string> {
  const { packageManager } = await readManifest(tree.read, dir);
  const manager = nodeManager((file) => tree.files.includes(join(dir, file)), packageManager);
  // `bun test` is Bun's own runner and not the script, and `callsOf` does not follow `bun run`.
  if (manager && manager !== "bun") return manager;
  return dir === "." ? "npm" : managerOf(tree, dirname(dir));
}

async function workspacesOf(tree: Tree, dir: string, { workspaces }: Manifest): Promise<string[]> {
  const pnpm = parseDocument((await tree.read(join(dir, "pnpm-workspace.yaml"))) ?? "");
  const listed = (pnpm.errors.length === 0 && pnpm.toJS()?.packages) || workspaces;
  const globs = (Array.isArray(listed) ? listed : []).map((glob) => String(glob).replace(/\/$/, "")).filter(Boolean);
  const ignore = globs.filter((glob) => /^!./.test(glob)).map((glob) => glob.slice(1));
  const isMember = picomatch(
    globs.filter((glob) => !glob.startsWith("!")),
    { ignore },
  );
  const manifests = filesIn(tree, dir).filter((file) => basename(file) === "package.json" && file !== "package.json");
  return manifests.filter((file) => isMember(dirname(file))).map((file) => join(dir, dirname(file)));
}

async function candidate(tree: Tree, dir: string, kind: CheckKind, command: string): Promise<Candidate> {
  const calls = await callsOf(command, dir, tree.read);
  const tools = calls.flatMap((call) => toolOf(call) ?? []);
  const tool =
    tools.find((each) => each.kind === kind) ?? tools.find((each) => isTestCheck(each) && isTestCheck({ kind }));
  return { kind: tool?.kind ?? kind, command, ...(tool && { tool: tool.name }), dir, language: "node", calls };
}

async function fromScripts(tree: Tree, dir: string, manager: string, { scripts }: Manifest): Promise<Candidate[]> {
  const found: Candidate[] = [];
  for (const [kind, names] of SCRIPTS) {
    const commands = names
      .filter((name) => typeof scripts?.[name] === "string")
      .map((name) => (name === "test" ? `${manager} test` : `${manager} run ${name}`));
    const all = await Promise.all(commands.map((command) => candidate(tree, dir, kind, command)));
    // npm's placeholder, and its like, only print and exit.
    const real = all.filter(({ calls }) => calls.some((call) => !["echo", "exit", "true", ":"].includes(call.program)));
    const isFit = (each: Candidate) => !each.calls.some(fixes) && !watchCause({ name: "", ...each }, each.calls);
    const best = real.find(isFit) ?? real[0];
    if (best && !found.some((each) => each.kind === best.kind)) found.push(best);
  }
  return found;
}

async function importsInTests(tree: Tree, dir: string, isTest: RegExp, module: RegExp): Promise<boolean> {
  const tests = filesIn(tree, dir).filter((file) => isTest.test(file));
  const texts = await Promise.all(tests.slice(0, 5).map((file) => tree.read(join(dir, file))));
  return texts.some((text) => module.test(text ?? ""));
}

/** `skip` holds the kinds that the checks of an outer package already cover. */
async function packageChecks(tree: Tree, dir: string, skip: Set<CheckKind>, isParent: boolean): Promise<Candidate[]> {
  const [manifest, manager] = await Promise.all([readManifest(tree.read, dir), managerOf(tree, dir)]);
  const found = await fromScripts(tree, dir, manager, manifest);
  const files = filesIn(tree, dir);
  const dependencies = { ...manifest.dependencies, ...manifest.devDependencies };
  const lacks = (kind: CheckKind) =>
    !(isParent && kind === "unit") &&
    !found.some((each) => each.kind === kind || each.calls.some((call) => toolOf(call)?.kind === kind));
  for (const [kind, dependency, sign, command] of BARE_TOOLS) {
    if (!lacks(kind) || !(dependency in dependencies) || !files.some((file) => sign.test(file))) continue;
    // Without `-b`, tsc checks nothing of a config that only refers to others.
    const config = kind === "types" && parseJsonc((await tree.read(join(dir, "tsconfig.json"))) ?? "");
    const line = config?.references?.length > 0 ? "tsc -b" : command;
    if (!(isParent && line === "tsc --noEmit"))
      found.push(await candidate(tree, dir, kind, `${EXEC[manager]} ${line}`));
  }
  for (const [isTest, module, command] of BUILT_IN_RUNNERS) {
    if (lacks("unit") && (await importsInTests(tree, dir, isTest, module)))
      found.push(await candidate(tree, dir, "unit", command));
  }
  return found.filter((each) => !skip.has(each.kind));
}

export async function detectNode(tree: Tree): Promise<Found[]> {
  const tops = projectDirs(tree, ["package.json"]);
  const members = await Promise.all(
    tops.map(async (dir) => workspacesOf(tree, dir, await readManifest(tree.read, dir))),
  );
  const inWorkspace = new Set(members.flat());
  const dirs = unique([...tops, ...[...inWorkspace].sort()]);
  const found: Candidate[] = [];
  for (const dir of dirs) {
    const names = (call: Call) => call.args.some((arg) => join(call.cwd, arg.replace(/^--\w+=/, ""), ".") === dir);
    const reaches = (outer: Candidate) => outer.calls.some((call) => call.cwd === dir || (call.fansOut && names(call)));
    // A workspace root's own script is how the project checks all of its packages.
    const covering = found.filter((outer) => isInside(dir, outer.dir) && (inWorkspace.has(dir) || reaches(outer)));
    const isParent = dirs.some((other) => isInside(other, dir));
    found.push(...(await packageChecks(tree, dir, new Set(covering.map((outer) => outer.kind)), isParent)));
  }
  return found.map(({ calls: _, ...check }) => check);
}
