// Loaded into every Node process of a check. A package script cannot be edited, and it finds its tools ahead of
// anything on PATH, so the tool's own process is the one place where its arguments can be changed.
import type { Probe } from "../tool.ts" with { "resolution-mode": "import" };

const childProcess = require("node:child_process") as typeof import("node:child_process");
const fs = require("node:fs") as typeof import("node:fs");
const path = require("node:path") as typeof import("node:path");
const threads = require("node:worker_threads") as typeof import("node:worker_threads");

interface Plan {
  /** How NODE_OPTIONS names this file. */
  preload: string;
  probes: Record<string, Probe>;
  /** Absolute paths. */
  only: string[];
}

const { env } = process;
const plan: Plan = JSON.parse(fs.readFileSync(path.join(__dirname, "plan.json"), "utf8"));
const shims = path.join(__dirname, "bin");
const reports = path.join(__dirname, "reports");
const DEFAULT_TEST_FILE = /(?:(?:^|\/)test\/.*|(?:^|\/)test(?:-[^/]+)?|[._-]test)\.[cm]?js$/;

function versionOf(entry: string): string | undefined {
  for (let dir = path.dirname(entry); dir !== path.dirname(dir); dir = path.dirname(dir)) {
    const manifest = path.join(dir, "package.json");
    const version = fs.existsSync(manifest) && JSON.parse(fs.readFileSync(manifest, "utf8")).version;
    if (version) return version;
  }
  return undefined;
}

/** Records the run, and hides us from what the tool starts: a test may run a test runner of its own. */
function claim(tool: string, version: string | undefined, args: string[]): (text: string) => string {
  const id = path.join(reports, `${process.hrtime.bigint()}-${process.pid}`);
  fs.writeFileSync(`${id}.run`, JSON.stringify({ tool, version, args, cwd: process.cwd() }));
  env.NODE_OPTIONS = env.NODE_OPTIONS?.replace(plan.preload, "").trim() ?? "";
  env.PATH = env.PATH?.split(`${shims}:`).join("");
  env.SLIPWAY_INSIDE_TOOL = "1";
  return (text) => text.split("{report}").join(`${id}.out`).split("{probes}").join(__dirname);
}

function relaunch(args: string[], capture?: string): never {
  const stdout = capture ? fs.openSync(capture, "w") : "inherit";
  const { status } = childProcess.spawnSync(process.execPath, args, { stdio: ["inherit", stdout, "inherit"] });
  if (capture) childProcess.spawnSync("cat", [capture], { stdio: "inherit" });
  process.exit(status ?? 1);
}

/** Node has read its own flags before any preload runs. Unless the shim gave it ours, it must be started again. */
function steerNodeTest(tool: string, probe: Probe, only: string[]): void {
  const fill = claim(tool, process.versions.node, process.execArgv);
  const given = process.argv.slice(1);
  const inSuite = (file: string) =>
    given.length > 0 ? given.some((arg) => path.resolve(arg) === path.resolve(file)) : DEFAULT_TEST_FILE.test(file);
  const files = only.length > 0 && only.every(inSuite) ? only.map((file) => `./${file}`) : given;
  const ours = `--test-reporter-destination=${reports}/`;
  const link = process.execArgv.find((flag) => flag.startsWith(ours))?.slice(ours.length);
  if (link) {
    fs.symlinkSync(fill("{report}"), path.join(reports, link));
    process.argv.splice(1, given.length, ...files);
    return;
  }
  const flags = [...(env.NODE_OPTIONS ?? "").split(" "), ...process.execArgv].map((flag) => flag.split("=")[0]);
  // With more than one reporter, each needs a destination.
  const reporter = flags.includes("--test-reporter") ? [] : ["--test-reporter=spec"];
  const destination = flags.includes("--test-reporter-destination") ? [] : ["--test-reporter-destination=stdout"];
  relaunch([...process.execArgv, ...reporter, ...destination, ...probe.add.map(fill), ...files]);
}

function steerProgram(tool: string, probe: Probe, entry: string, only: string[]): void {
  const given = process.argv.slice(2);
  const fill = claim(tool, probe.standsInFor ? undefined : versionOf(entry), given);
  const { drop = [], dropWithValue = [] } = probe;
  const args = given.filter(
    (arg, at) =>
      ![...drop, ...dropWithValue].includes(arg.split("=")[0] ?? "") && !dropWithValue.includes(given[at - 1] ?? ""),
  );
  // Filters add up, so ours would widen a script that has its own.
  const unfiltered = args.every((arg) => /^(?:-|run$|test$)/.test(arg));
  const asFilter = (file: string) => (probe.filter === "path" ? file : file.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const filters = probe.filter && unfiltered ? only.filter((file) => !file.startsWith("-")).map(asFilter) : [];
  args.splice(args.includes("--") ? args.indexOf("--") : args.length, 0, ...probe.add.map(fill), ...filters);
  for (const [name, value] of Object.entries(probe.env ?? {})) env[name] = fill(value);
  if (probe.captures) relaunch([...process.execArgv, entry, ...args], fill("{report}"));
  process.argv.splice(2, given.length, ...args);
  if (probe.loads) require(path.join(__dirname, probe.loads));
}

function steer(): void {
  const only = plan.only.map((file) => path.relative(".", file)).filter((file) => !file.startsWith("../"));
  const main = process.argv[1] ?? "";
  const entry = fs.existsSync(main) ? fs.realpathSync(main) : main;
  const isNodeTest = process.execArgv.includes("--test");
  const args = process.argv.slice(2).join(" ");
  const found = Object.entries(plan.probes).find(([, probe]) =>
    probe.entry
      ? !isNodeTest && new RegExp(probe.entry).test(entry) && new RegExp(probe.when ?? "").test(args)
      : isNodeTest,
  );
  if (found && isNodeTest) steerNodeTest(...found, only);
  else if (found) steerProgram(...found, entry, only);
  else {
    env.PATH = `${shims}:${env.PATH}`;
    // Yarn puts its own `node` first on PATH, which leads to this path.
    if (/\/yarn(?:pkg|-[\w.-]+)?(?:\.c?js)?$/.test(entry)) process.execPath = path.join(shims, "node");
  }
}

if (!env.SLIPWAY_INSIDE_TOOL && threads.isMainThread) steer();
