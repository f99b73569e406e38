// The model's words in the demo. Two developers make a slip: the checks catch one, and a reviewer the other.
import type { Output } from "../agents/outputs.ts";
import { answer, bash, edit, type Reply, read, say, steps, type Turn, write } from "../testing/index.ts";
import { demoFiles } from "./files.ts";
import { PLAN, SPEC, STORIES } from "./work.ts";

interface Slip {
  file: string;
  right: string;
  wrong: string;
}

const UNTRIMMED: Slip = {
  file: "src/features/add-book.js",
  right: '(form.get(name) ?? "").trim()',
  wrong: 'form.get(name) ?? ""',
};
const UNESCAPED: Slip = {
  file: "src/features/search.js",
  right: "{escapeHtml(wanted(query))}",
  wrong: "{wanted(query)}",
};

const FINDING: Output<"review">["findings"][number] = {
  severity: "high",
  title: "The search box echoes the query as HTML",
  detail: 'A link to /?q="><script>… runs its script on the page. Escape the query, as the titles are.',
  file: UNESCAPED.file,
  line: 7,
};

export function demoScript(turn: Turn): Reply {
  return steps(turn, repliesFor(turn));
}

/** Tasks land in any order, and are reviewed in any batches, so each answer follows from its prompt. */
function repliesFor({ role, task = "", prompt }: Turn): Reply[] {
  switch (role) {
    case "product":
      return [read("README.md"), answer(SPEC)];
    case "planner":
      return [[say("Each feature is one file, so three tasks can start at once."), answer(PLAN)]];
    case "developer":
      return prompt.includes("Why your work came back")
        ? mend(UNTRIMMED, "A title of only spaces got through.", "test/add-book.test.js")
        : build(task);
    case "fixer":
      return mend(UNESCAPED, "The query has to be escaped.", "test/search-box.test.js", demoFiles("fix"));
    case "qa":
      return [answer({ criteria: claimsFor(prompt), findings: [] })];
    case "security": {
      const adds = (text: string): boolean => prompt.split("\n").some((line) => line[0] === "+" && line.includes(text));
      const lessons = adds(UNESCAPED.right) ? ["Pass all text from a request through escapeHtml."] : [];
      return [answer({ findings: adds(UNESCAPED.wrong) ? [FINDING] : [], lessons })];
    }
    default:
      return [answer({ findings: [] })];
  }
}

function build(task: string): Reply[] {
  const writes = demoFiles(task).map(([path, text]) => {
    const slip = [UNTRIMMED, UNESCAPED].find(({ file }) => file === path);
    return write(path, slip ? text.replace(slip.right, slip.wrong) : text);
  });
  // This developer says that it is done without running its tests.
  const isHasty = task === "add-book";
  return [
    read("src/page.js"),
    writes,
    ...(isHasty ? [] : [bash(`node test/${task}.test.js`)]),
    answer({ outcome: "done", summary: `Added src/features/${task}.js, with its tests.` }),
  ];
}

function mend({ file, right, wrong }: Slip, cause: string, test: string, added: Array<[string, string]> = []): Reply[] {
  return [
    [say(cause), read(file)],
    [edit(file, wrong, right), ...added.map(([path, text]) => write(path, text))],
    bash(`node ${test}`),
    answer({ outcome: "done", summary: `${cause} That is mended, and ${test} covers it.` }),
  ];
}

function claimsFor(prompt: string): Output<"qa">["criteria"] {
  return Object.entries(STORIES)
    .filter(([id]) => prompt.includes(`\n- ${id}: `))
    .map(([id, story]) => ({ id, result: "pass", evidence: "Its story shows it, over HTTP.", story }));
}
