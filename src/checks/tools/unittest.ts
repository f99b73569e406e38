import type { TestResult } from "../../core/evidence.ts";
import type { Paths } from "./support/paths.ts";
import { addFlags } from "./support/words.ts";
import { NAME_SEPARATOR, type Tool, WHOLE_FILE } from "./tool.ts";

// It has no machine format. Each test starts a line, and its docstring and whatever it logs come before its outcome.
const STARTED = /^(?=\w+ \(\w+\.[\w.]+\)|(?:setUp|tearDown)Module \()/m;
const HEADING = /^(?:(?:FAIL|ERROR): )?([\w.]+) \(([\w.]+)\)/;
const NOT_RUN = /^(?:.* \.\.\. )?(?:skipped ['"].*|expected failure)$/m;
const LOADER = "unittest.loader._FailedTest";

function identify(text: string, paths: Paths): Pick<TestResult, "name" | "file"> {
  const [, title = "", owner = ""] = HEADING.exec(text) ?? [];
  const isUnloaded = owner.startsWith(LOADER);
  // Since 3.11 the title is repeated in the brackets.
  const parts = (isUnloaded ? title : owner.endsWith(`.${title}`) ? owner : `${owner}.${title}`).split(".");
  // Modules are named from the folder where discovery starts.
  for (const start of ["", "tests/", "test/", "src/"]) {
    for (let length = parts.length; length > 0; length--) {
      const file = paths.file(`${start}${parts.slice(0, length).join("/")}.py`);
      if (paths.has(file)) return { file, name: parts.slice(length).join(NAME_SEPARATOR) || WHOLE_FILE };
    }
  }
  return { name: parts.join(NAME_SEPARATOR) };
}

export const unittest: Tool = {
  name: "unittest",
  kind: "unit",
  matches: (program) => program === "unittest",
  rewrite: (args) => ({ args: addFlags(args, ["--verbose"]), capture: "stderr" }),

  read(report, paths) {
    const [list = "", ...failures] = report.split(/^={70}\n/m);
    const tests = new Map<string, TestResult>();
    const record = (text: string, status: TestResult["status"]) => {
      const { file, name } = identify(text, paths);
      const detail = text.split(/^-{70}\n/m)[1] ?? text;
      // Python's frames, put as the other runners write them, the innermost first.
      const frames = [...detail.matchAll(/File "(.+)", line (\d+)/g)].map(([, path, line]) => `  at ${path}:${line}`);
      const error = status === "failed" && paths.failure([detail, ...frames.reverse()].join("\n"), file);
      tests.set(`${file}\n${name}`, { name, file, status, ...(error && { error }) });
    };
    for (const text of list.split(STARTED).filter((each) => HEADING.test(each))) {
      record(text, / unexpected success$/m.test(text) ? "failed" : NOT_RUN.test(text) ? "skipped" : "passed");
    }
    for (const text of failures.filter((each) => HEADING.test(each))) record(text, "failed");
    // Outcomes are summed up at the end, so a run that was cut off has none.
    return /^Ran \d+ tests? in /m.test(report) ? { tests: [...tests.values()] } : { endedEarly: true };
  },

  reproduce: (args, _file, name) => [...args, ...(name ? ["-k", name.replaceAll(NAME_SEPARATOR, ".")] : [])],
};
