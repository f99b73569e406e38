// The table that the benchmark follows. A scene is built at two sizes, and its rows run in order on each.
import type { Project } from "../project.ts";
import { projectFiles } from "../race/workload.ts";
import { BACKLOGS } from "./backlogs.ts";
import { dashboard } from "./dashboard.ts";
import { act, call, cold, look, pause, type Row } from "./measure.ts";
import { storeApprovedRun, storeHistory } from "./stored-runs.ts";

export interface Scene {
  /** What the sizes count. */
  unit: string;
  sizes: [small: number, large: number];
  files(size: number): Record<string, string>;
  prepare?(project: Project, size: number): Promise<void>;
  rows: Row[];
}

const upTo = (size: number): number[] => Array.from({ length: size }, (_, index) => index + 1);
const inLongRun = (tab: string): string => `project=PROJECT&run=long&tab=${tab}`;
const oneTask = { "one.md": "### [ ] one\n\nWrite one.\n" };

export const SCENES: Record<string, Scene> = {
  backlog: {
    unit: "items in a backlog",
    sizes: [1000, 10_000],
    files: (size) => ({
      ...projectFiles(),
      ...Object.fromEntries(Object.entries(BACKLOGS).map(([name, text]) => [name, text(upTo(size))])),
    }),
    rows: [
      ...Object.keys(BACKLOGS).map((name) => act("validate", name)),
      act("plan", "--context", "sprint.md"),
      act("approve"),
      look("status"),
    ],
  },
  "long-run": {
    unit: "tasks in a run",
    sizes: [200, 2000],
    files: projectFiles,
    prepare: (project, size) => storeApprovedRun(project, "long", size),
    rows: [
      cold(act("status")),
      look("status"),
      act("resume"),
      act("logs"),
      act("logs", "--json"),
      act("logs", "--task", "task-7"),
      look("diff"),
      act("diff", "--json"),
      look("report"),
      act("report", "--json"),
      act("report", "--html"),
      act("report", "--feature-id", "AC-7"),
      look("usage"),
      call("orchestrator.status()"),
      call("orchestrator.report().then(slipway.renderReport)"),
      call('slipway.usageReport(".")'),
      dashboard(
        ["head", "overview", "tasks", "task?id=task-7", "evidence", "log?text=nowhere", "patch/7"].map(
          (route) => `runs/PROJECT/long/${route}`,
        ),
        {
          overview: [inLongRun("overview"), ".node"],
          tasks: [inLongRun("tasks"), ".row.task"],
          activity: [inLongRun("activity"), ".log li"],
          evidence: [inLongRun("evidence"), ".row.criterion"],
        },
      ),
      act("revise", "Add one", "--yes"),
      act("close"),
    ],
  },
  history: {
    unit: "earlier runs",
    sizes: [20, 200],
    files: () => ({ ...projectFiles(), ...oneTask }),
    prepare: (project, size) => storeHistory(project, size, 40),
    rows: [
      look("status"),
      cold(act("status", "--all")),
      look("status", "--all"),
      act("usage", "--all"),
      act("report"),
      act("stop"),
      act("sync"),
      dashboard(["projects", "runs/PROJECT/old/head"], { runs: ["", "a.run"] }),
      act("discard"),
      act("build", "--spec", "one.md", "--yes"),
      act("qa", "--spec", "one.md"),
      act("clean"),
    ],
  },
  repository: {
    unit: "files in the repository",
    sizes: [500, 5000],
    files: (size) => ({
      ...projectFiles(),
      ...Object.fromEntries(upTo(size).map((n) => [`lib/${n % 70}/part-${n}.js`, `export default ${n};\n`])),
    }),
    rows: [
      look("--help"),
      act("completion", "bash"),
      act("allow", "example.com"),
      act("doctor"),
      act("roadmap"),
      act("plan"),
      act("approve"),
      act("sprint", "--yes"),
      act("consult", "architect", "Is it sound?"),
      act("specialist", "tester", "--manual"),
      act("try", "--shell"),
      act("close"),
      act("ralph", "--yes"),
      pause("brief", "notes/note-01.md"),
      act("portfolio", "."),
      act("init"),
      act("clean"),
    ],
  },
};
