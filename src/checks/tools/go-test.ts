import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { TestResult } from "../../core/evidence.ts";
import { groupBy, unique } from "../../core/lists.ts";
import { escapePattern } from "../../core/text.ts";
import { goErrors } from "./support/go-errors.ts";
import { Paths } from "./support/paths.ts";
import { jsonLines, keepFlags } from "./support/words.ts";
import { type Tool, WHOLE_FILE } from "./tool.ts";

interface Event {
  Action: string;
  Package?: string;
  Test?: string;
  Output?: string;
}

const STATUSES: Record<string, TestResult["status"]> = { pass: "passed", fail: "failed", skip: "skipped" };

/** The folders of the modules that Go can mean from where it ran: the nearest, and those of a `go.work` beside it. */
function modulesAt(paths: Paths): string[] {
  let top = paths.file(".") || ".";
  while (top !== "." && !["go.mod", "go.work"].some((file) => paths.has(join(top, file)))) top = dirname(top);
  const used = paths.read(join(top, "go.work")).matchAll(/^(?:use)?[ \t]+"?([^\s"()]+)/gm);
  return [top, ...[...used].map(([, folder = ""]) => join(top, folder))];
}

function folderOf(name: string, paths: Paths): string {
  const modules = modulesAt(paths).map((top) => ({
    top,
    path: /^module\s+"?([^\s"]+)/m.exec(paths.read(join(top, "go.mod")))?.[1] ?? "",
  }));
  const [owner] = modules
    .filter(({ path }) => `${name}/`.startsWith(`${path}/`))
    .sort((a, b) => b.path.length - a.path.length);
  return owner ? join(owner.top, name.slice(owner.path.length)) : paths.file(".") || ".";
}

/** Go names a test's package, never its file, so each package's test files are searched for the function. */
function sourcesOf(name: string, paths: Paths): { dir: string; fileOf: Map<string, string> } {
  const dir = folderOf(name, paths);
  const fileOf = new Map<string, string>();
  for (const file of readdirSync(join(paths.root, dir)).filter((entry) => entry.endsWith("_test.go"))) {
    const functions = paths.read(join(dir, file)).matchAll(/^func ((?:Test|Example|Fuzz)[^\s(]*)\(/gm);
    for (const [, test = ""] of functions) fileOf.set(test, join(dir, file));
  }
  return { dir, fileOf };
}

function packageTests(name: string, events: Event[], buildOutput: string, paths: Paths): TestResult[] {
  const { dir, fileOf } = sourcesOf(name, paths);
  const here = new Paths(paths.root, dir);
  const output = new Map<string | undefined, string>();
  const running = new Set<string>();
  const tests: TestResult[] = [];
  const end = (test: string, status: TestResult["status"]) => {
    const file = fileOf.get(test.split("/")[0] ?? "");
    tests.push({
      name: test,
      file,
      status,
      ...(status === "failed" && { error: here.failure(output.get(test) ?? "", file) }),
    });
    running.delete(test);
  };
  for (const { Action, Test, Output = "" } of events) {
    if (!Output.startsWith("=== ")) output.set(Test, (output.get(Test) ?? "") + Output);
    // A benchmark that passes is given no end.
    if (Test && Action === "run" && !Test.startsWith("Benchmark")) running.add(Test);
    if (Test && STATUSES[Action]) end(Test, STATUSES[Action]);
  }
  // A panic or a timeout leaves tests with no end.
  for (const test of [...running]) end(test, "failed");

  const failed = events.some(({ Action, Test }) => Action === "fail" && !Test);
  if (!failed || tests.some((test) => test.status === "failed")) return tests;
  const errors = goErrors(buildOutput, paths);
  const error =
    errors.find(({ file = "" }) => dirname(file) === join(dir, ".")) ??
    errors[0] ??
    here.failure(output.get(undefined) ?? "");
  const files = fileOf.size > 0 ? unique(fileOf.values()) : [error.file];
  return tests.concat(files.map((file) => ({ name: WHOLE_FILE, file, status: "failed", error })));
}

export const goTest: Tool = {
  name: "go-test",
  kind: "unit",
  // `-C` must come first, and moves Go to a folder that is not followed here.
  matches: (program, args) => program === "go" && args[0] === "test" && !/^--?C(?:=|$)/.test(args[1] ?? ""),
  versionArgs: ["version"],

  rewrite(args, _report, only) {
    const narrow = only.length > 0 && only.every((file) => file.endsWith("_test.go"));
    const packages = unique(only.map((file) => `./${dirname(file)}`));
    const rest = args.slice(1).flatMap((arg) => (narrow && arg === "./..." ? packages : arg));
    // Go's cache does not see what a test's child processes read, so it would replay a pass that no longer holds.
    return { args: ["test", "-json", "-count=1", ...rest.filter((arg) => arg !== "-failfast")], capture: "both" };
  },

  read(report, paths) {
    const events = jsonLines<Event>(report);
    // Before Go 1.24, a failed build is told in plain text between the events.
    const unbuilt = [...report.matchAll(/^FAIL\t(\S+) \[(?:build|setup) failed\]/gm)].map(([, Package]) => ({
      Action: "fail",
      Package,
    }));
    const buildEvents = events.filter(({ Action }) => Action === "build-output").map(({ Output }) => Output);
    const buildOutput = buildEvents.join("") + report.replace(/^\{.*\n/gm, "");
    const inPackages: Event[] = [...events, ...unbuilt].filter(({ Package }) => Package);
    const byPackage = groupBy(inPackages, ({ Package = "" }) => Package);
    return { tests: [...byPackage].flatMap(([name, own]) => packageTests(name, own, buildOutput, paths)) };
  },

  reproduce(args, file, name) {
    const pattern = name?.split("/").map((title) => `^${escapePattern(title)}$`);
    return [
      "test",
      "-count=1",
      ...keepFlags(args, ["-tags"]),
      `./${dirname(file)}`,
      ...(pattern ? ["-run", pattern.join("/")] : []),
    ];
  },
};
