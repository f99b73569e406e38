import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { processesIn } from "../../bench/soak/left-over.ts";
import { bash, steps } from "../../src/testing/index.ts";
import { CLI, cliProject, until } from "../support/cli.ts";
import { git } from "../support/repo.ts";
import { planOf, team } from "../support/team.ts";

const TASKS = ["a", "b"];

const ENDINGS = {
  // As a terminal does it under `npm start`: to the whole group, and once more from npm.
  SIGINT: (child) => {
    child.stderr.on("data", (text) => String(text).includes("Saving all work") && child.kill("SIGINT"));
    process.kill(-child.pid, "SIGINT");
  },
  SIGTERM: (child) => child.kill("SIGTERM"),
  SIGHUP: (child) => {
    child.stderr.destroy();
    process.kill(-child.pid, "SIGHUP");
  },
  SIGKILL: (child) => child.kill("SIGKILL"),
};

test.runIf(process.platform === "linux")(
  "every signal keeps each lane's edits and conversation, and leaves no process (needs Linux: /proc)",
  async () => {
    let signal = "";
    const developer = (turn) =>
      signal && steps(turn, [bash(`echo ${signal} >> notes-${turn.task}.txt`), bash(`sleep 600 # ${signal}`)]);
    const { dir, home, env, json, events, sessions } = await cliProject({
      files: { "plan.md": planOf({ a: [], b: [] }) },
      script: team({ developer }),
    });
    const build = ["build", "plan.md", "--yes", "--lanes", "2", "--size", "micro"];

    for (const [name, end] of Object.entries(ENDINGS)) {
      signal = name;
      const options = { cwd: dir, env, extendEnv: false, reject: false, stdin: "ignore", detached: true };
      const child = execa(process.execPath, [CLI, ...build], options);
      onTestFinished(() => child.kill("SIGKILL"));
      await until(() => processesIn(home).filter((line) => /^\d+ sleep 600/.test(line)).length === TASKS.length);
      end(child);
      const { exitCode } = await child;
      await until(() => processesIn(dir, home).length === 0);
      if (name === "SIGKILL") continue;
      expect([name, exitCode, events().at(-1).type]).toEqual([name, 130, "run.paused"]);
      for (const task of TASKS)
        expect(git(dir, "show", `refs/slipway/plan/work/${task}:notes-${task}.txt`)).toContain(name);
    }

    signal = "";
    const built = await json(...build);
    expect(built, built.stderr).toMatchObject({ exitCode: 0 });
    for (const task of TASKS) {
      expect(git(dir, "show", `slipway/plan:notes-${task}.txt`).split("\n")).toEqual(Object.keys(ENDINGS));
      const { body } = sessions("developer").findLast((session) => session.task === task);
      for (const name of Object.keys(ENDINGS)) expect(JSON.stringify(body.messages)).toContain(`echo ${name} >>`);
    }
    expect(events().filter(({ type }) => type === "task.returned")).toEqual([]);
  },
);
