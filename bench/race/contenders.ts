import { fileURLToPath } from "node:url";
import { answer, type Reply, say, type Turn } from "../../dist/testing/index.js";
import { chains, describeJob, type Job } from "./workload.ts";

export interface Contender {
  name: string;
  /** Undefined leaves it at its default. */
  lanes?: number;
  /** Its plan and settings, which git ignores. */
  files(jobs: Job[]): Record<string, string>;
  /** Run one after another, and timed. */
  commands(jobs: Job[]): string[][];
  jobOf(turn: Turn): string | undefined;
  signOff(job: Job): Reply;
  /** Its agent has to commit. */
  commits?: boolean;
  /** Where the work is when it has finished. */
  branch: string;
}

export const SLIPWAY_CLI = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

const summaryOf = ({ id }: Job): string => `Added src/${id}.js and its test.`;
const namedJob = ({ prompt }: Turn): string | undefined => /Write the module src\/(job-\d+)\.js/.exec(prompt)?.[1];

export const slipway: Contender = {
  name: "slipway",
  files: (jobs) => ({
    "plan.md": jobs
      .map(
        (job) =>
          `### [ ] ${job.id}${job.depends.length > 0 ? ` [depends: ${job.depends.join(", ")}]` : ""}\n\n${describeJob(job)}\n`,
      )
      .join("\n"),
  }),
  commands: () => [[process.execPath, SLIPWAY_CLI, "build", "--spec", "plan.md", "--yes"]],
  jobOf: ({ task }) => task,
  signOff: (job) => answer({ outcome: "done", summary: summaryOf(job) }),
  branch: "slipway/plan",
};

export function ralphTui(lanes?: number): Contender {
  const story = (job: Job): object => ({
    id: job.id,
    title: job.id,
    description: describeJob(job),
    acceptanceCriteria: [],
    priority: 1,
    passes: false,
    dependsOn: job.depends,
  });
  const flags = "--prd prd.json --headless --no-setup --iterations 0 --delay 0 --direct-merge --parallel".split(" ");
  return {
    name: "ralph-tui",
    lanes,
    files: (jobs) => ({
      "prd.json": JSON.stringify({ name: "race", userStories: jobs.map(story) }, null, 2),
      ".ralph-tui/config.toml":
        'configVersion = "2.1"\nagent = "claude"\ntracker = "json"\nautoCommit = true\nenvPassthrough = ["ANTHROPIC_API_KEY"]\n',
    }),
    commands: () => [["ralph-tui", "run", ...flags, ...(lanes ? [String(lanes)] : [])]],
    jobOf: namedJob,
    signOff: (job) => say(`${summaryOf(job)}\n<promise>COMPLETE</promise>`),
    branch: "main",
  };
}

/** It merges only at the end, so it gets one file, and one command, for each level of dependencies. */
export function ralphy(lanes?: number): Contender {
  const levels = (jobs: Job[]): Job[][] => {
    const depth = chains(jobs, () => 1);
    return Array.from({ length: Math.max(...depth.values()) }, (_, level) =>
      jobs.filter(({ id }) => depth.get(id) === level + 1),
    );
  };
  const task = (job: Job): object => ({ title: describeJob(job), completed: false, parallel_group: 1 });
  const flags = [
    "--no-browser",
    "--parallel",
    "--base-branch",
    "main",
    ...(lanes ? ["--max-parallel", String(lanes)] : []),
  ];
  return {
    name: "ralphy",
    lanes,
    files: (jobs) =>
      Object.fromEntries(
        levels(jobs).map((level, index) => [`level-${index}.json`, JSON.stringify({ tasks: level.map(task) })]),
      ),
    commands: (jobs) => levels(jobs).map((_, index) => ["ralphy", "--json", `level-${index}.json`, ...flags]),
    jobOf: namedJob,
    signOff: (job) => say(summaryOf(job)),
    commits: true,
    branch: "main",
  };
}
