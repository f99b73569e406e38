import { basename, dirname, join } from "node:path";
import type { TestResult } from "../../core/evidence.ts";
import { type CargoMessage, diagnosticOf, isCargo, withJson } from "./support/cargo.ts";
import type { Paths } from "./support/paths.ts";
import { addFlags, jsonLines, keepFlags } from "./support/words.ts";
import { type Tool, WHOLE_FILE } from "./tool.ts";

// Stable Rust has no machine format for test results. This is libtest's own text, one section for each binary.
const SECTION = /^(?= +(?:Running .*\)|Doc-tests \S+)$)/m;
const RESULT = /^test (.+?)(?: - (?:should panic|compile(?: fail)?))? \.\.\. (ok|FAILED|ignored)/gm;
const DOC_TEST = /^(.+?) - (.*?) ?\(line \d+\)$/;
const STATUSES: Record<string, TestResult["status"]> = { ok: "passed", FAILED: "failed", ignored: "skipped" };

/** The file of the innermost module that has one. */
function moduleFile(root: string, test: string, paths: Paths): string {
  const modules = test.split("::").slice(0, -1);
  const nested = modules.map((_, at) => join(dirname(root), ...modules.slice(0, modules.length - at)));
  return nested.flatMap((path) => [`${path}.rs`, `${path}/mod.rs`]).find((path) => paths.has(path)) ?? root;
}

function sectionTests(section: string, root: string | undefined, paths: Paths): TestResult[] {
  const [list = "", ...failures] = section.split(/^(?:failures:$|---- (?=.+ stdout ----$))/m);
  const details = new Map(failures.map((text) => text.split(" stdout ----\n", 2) as [string, string]));
  const tests = [...list.matchAll(RESULT)].map(([, title = "", outcome = ""]): TestResult => {
    // A doc test's line is left out of its name, or any edit above would rename it.
    const [, documented, item] = DOC_TEST.exec(title) ?? [];
    const file = documented ? paths.file(documented) : root && moduleFile(root, title, paths);
    const name = documented ? `${item} (doc test)`.trim() : title;
    const status = STATUSES[outcome] ?? "failed";
    return { name, file, status, ...(status === "failed" && { error: paths.failure(details.get(title) ?? "", file) }) };
  });
  const finished = !/^running \d+ tests?$/m.test(section) || /^test result: /m.test(section);
  return finished
    ? tests
    : [...tests, { name: WHOLE_FILE, file: root, status: "failed", error: paths.failure(section.slice(-2000), root) }];
}

export const cargoTest: Tool = {
  name: "cargo-test",
  kind: "unit",
  matches: isCargo("test"),
  versionArgs: ["--version"],

  rewrite(args) {
    // These hide or break up the lines that name the tests.
    const kept = args.filter(
      (arg) => !["-q", "--quiet", "--nocapture", "--no-capture", "--no-fail-fast"].includes(arg),
    );
    return { args: addFlags(withJson(kept).args, ["--no-fail-fast"]), capture: "both" };
  },

  read(report, paths) {
    const [build = "", ...sections] = paths.text(report).split(SECTION);
    const messages = jsonLines<CargoMessage>(build);
    const roots = new Map(messages.map((message) => [basename(message.executable ?? ""), message.target?.src_path]));
    const errors = messages.flatMap((message) => diagnosticOf(message, "error", paths) ?? []);
    const firstInFile = new Map(errors.toReversed().map((error) => [error.file, error]));
    const unbuilt = [...firstInFile].map(
      ([file, error]): TestResult => ({ name: WHOLE_FILE, file, status: "failed", error }),
    );
    const binaryOf = (section: string) => /^.*\/([^/\n]+)\)\n/.exec(section)?.[1] ?? "/";
    return {
      tests: unbuilt.concat(sections.flatMap((section) => sectionTests(section, roots.get(binaryOf(section)), paths))),
    };
  },

  reproduce(args, _file, name) {
    const settings = [
      ...args.filter((arg) => ["--workspace", "--all-features"].includes(arg)),
      ...keepFlags(args, ["--features", "-p"]),
    ];
    if (!name) return ["test", ...settings, "--no-run"];
    const item = name.replace(/ ?\(doc test\)$/, "");
    return ["test", ...settings, ...(item === name ? ["--", "--exact", name] : ["--doc", item])];
  },
};
