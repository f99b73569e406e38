import { appendFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { CLI, cliProject } from "../support/cli.ts";
import { mockProject } from "../support/mock.ts";
import { git, writeFiles } from "../support/repo.ts";
import { planOf } from "../support/team.ts";

/** A run whose spec has been paid for, and whose plan waits for approval. */
async function pausedRun() {
  const project = mockProject();
  const { run } = await project.orchestrator.build("Add health", { yes: false });
  return { ...project, path: join(project.dir, ".slipway/runs", run, "journal.jsonl") };
}

test("a torn last line is dropped, and the run goes on from the last whole event", async () => {
  const { orchestrator, path, calls } = await pausedRun();
  for (const torn of ['{"type":"plan.cle', '{"type":"plan.cle\n', "\0".repeat(3 << 20)]) {
    const whole = readFileSync(path, "utf8");
    appendFileSync(path, torn);
    expect(await orchestrator.build("Add health", { yes: false })).toMatchObject({
      run: "add-health",
      status: "paused",
    });
    expect(readFileSync(path, "utf8").startsWith(`${whole}{"type":"sitting.started"`)).toBe(true);
  }
  expect(calls()).toHaveLength(1);
});

test("the empty files of a run that never began are written again", async () => {
  const { dir, orchestrator } = mockProject();
  writeFiles(dir, { ".slipway/runs/.gitignore": "", ".slipway/runs/add-health/journal.jsonl": "" });
  expect(await orchestrator.build("Add health", { yes: false })).toMatchObject({ run: "add-health", status: "paused" });
  expect(git(dir, "status", "--porcelain")).toBe("");
});

test("worse damage, or a newer format, is reported and kept, and --new starts beside it", async () => {
  const { orchestrator, path, calls } = await pausedRun();
  const lines = readFileSync(path, "utf8").split("\n");
  const cases = [
    [lines.with(3, "garbage").join("\n"), /damaged: line 4 is not an event/],
    [lines.with(3, '{"type":"spent"}').join("\n"), /damaged: line 4 makes no sense/],
    [lines.slice(1).join("\n"), /damaged: line 1 is not an event/],
    [lines.join("\n").replace(/"version":\d+/, '"version":999'), /newer Slipway \(format 999/],
    ["", /damaged: it holds no whole event/],
  ];
  for (const [text, message] of cases) {
    writeFileSync(path, text);
    await expect(orchestrator.build("Add health")).rejects.toThrow(message);
    await expect(orchestrator.status()).rejects.toThrow(message);
    expect(readFileSync(path, "utf8")).toBe(text);
  }
  expect(calls()).toHaveLength(1);

  const another = await orchestrator.build({ request: "Add health", new: true }, { yes: false });
  expect(another).toMatchObject({ run: "add-health-2", status: "paused" });
  expect(await orchestrator.build("Add health", { yes: false })).toMatchObject({ run: "add-health-2" });
});

test("a full disk stops the run with the cause, at its start or later, and the same command goes on", async () => {
  const { dir, env, json, runDir, events } = await cliProject({ files: { "plan.md": planOf({ a: [] }) } });
  const args = ["build", "--spec", "plan.md", "--yes"];
  const withRoomFor = async (bytes) => {
    const limited = `ulimit -f ${Math.ceil(bytes / 1024)}; exec "$@"`;
    // A write past the limit also raises a signal, which a full disk does not.
    const node = [process.execPath, "--import", 'data:text/javascript,process.on("SIGXFSZ",()=>{})'];
    const options = { cwd: dir, env, extendEnv: false, reject: false, stdin: "ignore" };
    const { exitCode, stderr } = await execa("bash", ["-c", limited, "-", ...node, CLI, ...args], options);
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/journal .* cannot be written: EFBIG/)]);
  };
  await withRoomFor(1024);
  expect(await json("build", "--spec", "plan.md")).toMatchObject({ exitCode: 3, run: "plan" });

  const before = events();
  await withRoomFor(statSync(join(runDir(), "journal.jsonl")).size + 500);
  expect(events().slice(0, before.length)).toEqual(before);
  const built = await json(...args);
  expect(built, built.stderr).toMatchObject({ exitCode: 0, run: "plan", status: "approved" });
});
