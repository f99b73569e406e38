import { Parser } from "htmlparser2";
import type { TestResult } from "../../../core/evidence.ts";

export interface TestCase {
  name: string;
  classname: string;
  file?: string;
  line?: number;
  suites: string[];
  status: TestResult["status"];
  /** The failure's summary, and then its text. */
  message: string;
  detail: string;
}

/** Throws unless the document is whole: a cut-off report would hide the failures that came last. */
export function parseJunit(xml: string): TestCase[] {
  const cases: TestCase[] = [];
  const suites: Record<string, string>[] = [];
  let current: TestCase | undefined;
  let inFailure = false;
  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        const { name = "", classname = "", file = suites.at(-1)?.file, line, message = "" } = attributes;
        if (tag === "testsuite") suites.push(attributes);
        if (tag === "testcase") {
          const titles = suites.map((suite) => suite.name ?? "");
          current = {
            name,
            classname,
            file,
            line: Number(line) || undefined,
            suites: titles,
            status: "passed",
            message: "",
            detail: "",
          };
          cases.push(current);
        }
        if (tag === "skipped" && current?.status === "passed") current.status = "skipped";
        if (tag !== "failure" && tag !== "error") return;
        // Outside a case, it is the suite's own set-up that failed.
        if (!current)
          cases.push({
            name: suites.at(-1)?.name ?? tag,
            classname: "",
            file,
            suites: [],
            status: "failed",
            message,
            detail: "",
          });
        else Object.assign(current, { status: "failed", message: current.message || message });
        inFailure = true;
      },
      ontext(text) {
        const last = cases.at(-1);
        if (inFailure && last) last.detail += text;
      },
      onclosetag(tag) {
        if (tag === "testsuite") suites.pop();
        if (tag === "testcase") current = undefined;
        if (tag === "failure" || tag === "error") inFailure = false;
      },
    },
    { xmlMode: true },
  );
  parser.end(xml);
  const outer = xml.includes("<testsuites") ? "testsuites" : "testsuite";
  if (!xml.includes(`</${outer}>`) && !new RegExp(`<${outer}\\b[^<>]*/>`).test(xml))
    throw new Error("it is not whole JUnit XML");
  return cases;
}
