import { basename, dirname, join } from "node:path";
import type { TestResult } from "../../core/evidence.ts";
import { type CargoMessage, diagnosticOf, isCargo, sourceFile, withJson } from "./support/cargo.ts";
import type { Paths } from "./support/paths.ts";
import { addFlags, jsonLines, keepFlags } from "./support/words.ts";
import { type Tool, WHOLE_FILE } from "./tool.ts";

// Stable Rust has no machine format for test results. This is libtest's own text, one section for each binary.
const SECTION = /^(?= +(?:Running .*\)|Doc-tests \S+)$)/m;
const RESULT = /^test (.+?)(?: - (?:should panic|compile(?: fail)?))? \.\.\. (ok$|FAILED$|ignored(?:,|$))?/gm;
/** These hide, reword or break up the lines that name the binaries and the tests. */
const NOISY = /^(?:-q|--quiet|-v+|--verbose|--no-?capture)$/;
const DOC_TEST = /^(.+?) - (.*?) ?\(line \d+\)$/;

/** The file of the innermost module that has one. */
function moduleFile(root: string, test: string, paths: Paths): string {
  const modules = test.split("::").slice(0, -1);
  const nested = modules.map((_, at) => join(dirname(root), ...modules.slice(0, modules.length - at)));
  return nested.flatMap((path) => [`${path}.rs`, `${path}/mod.rs`]).find((path) => paths.has(path)) ?? root;
}

function targetOf(section: string, messages: CargoMessage[]): CargoMessage | undefined {
  const [, crate, binary] = /^ +(?:Doc-tests (\S+)|Running .*\/([^/\n]+)\))$/m.exec(section) ?? [];
  const isCrate = (name = "") => name.replaceAll("-", "_") === crate?.replaceAll("-", "_");
  return messages.find(({ executable, target }) => basename(executable ?? "") === binary || isCrate(target?.name));
}

function sectionTests(section: string, built: CargoMessage | undefined, paths: Paths): TestResult[] {
  const root = built?.target?.src_path;
  const [list = "", ...failures] = section.split(/^(?:failures:$|---- (?=.+ stdout ----$))/m);
  const details = new Map(failures.map((text) => text.split(" stdout ----\n", 2) as [string, string]));
  const finished = !/^running \d+ tests?$/m.test(section) || /^test result: /m.test(section);
  const summedUp = new Set(failures.at(-1)?.split("\n"));
  const tests = [...list.matchAll(RESULT)].map(([, title = "", outcome]): TestResult => {
    // A doc test's line is left out of its name, or any edit above would rename it.
    const [, documented, item] = DOC_TEST.exec(title) ?? [];
    const file = documented
      ? sourceFile(documented, built?.manifest_path, paths)
      : root && moduleFile(root, title, paths);
    const name = documented ? `${item} (doc test)`.trim() : title;
    // What a test's child process prints can part the name from its outcome.
    const failed = outcome ? outcome === "FAILED" : !finished || summedUp.has(`    ${title}`);
    const status = failed ? "failed" : outcome?.startsWith("ignored") ? "skipped" : "passed";
    return { name, file, status, ...(status === "failed" && { error: paths.failure(details.get(title) ?? "", file) }) };
  });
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
    const kept = args.filter((arg) => !NOISY.test(arg) && arg !== "--no-fail-fast");
    return { args: addFlags(withJson(kept).args, ["--no-fail-fast"]), capture: "both" };
  },

  read(report, paths) {
    const [build = "", ...sections] = paths.text(report).split(SECTION);
    const messages = jsonLines<CargoMessage>(build);
    const errors = messages.flatMap((message) => diagnosticOf(message, "error", paths) ?? []);
    const firstInFile = new Map(errors.toReversed().map((error) => [error.file, error]));
    const unbuilt = [...firstInFile].map(
      ([file, error]): TestResult => ({ name: WHOLE_FILE, file, status: "failed", error }),
    );
    return {
      tests: unbuilt.concat(sections.flatMap((section) => sectionTests(section, targetOf(section, messages), paths))),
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
