// The real command line, in a real repository, with the real runtime talking to a scripted model.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { onTestFinished, vi } from "vitest";
import { startScriptedModel } from "../../src/testing/index.ts";
import { projectDir } from "./project.ts";
import { scratch } from "./repo.ts";
import { team } from "./team.ts";

export const CLI = join(process.env.TEST_BUILD, "cli", "main.js");

/** In a process that lives for a second or two, V8's background threads cost more than they save. */
export const SHORT_LIVED = ["--no-opt", "--single-threaded-gc"];

export const until = (condition) => vi.waitUntil(condition, { timeout: 120_000, interval: 50 });

/** The other options are those of `projectDir`. */
export async function cliProject({ script = team(), env: more = {}, ...project } = {}) {
  const home = scratch();
  const dir = projectDir(join(home, ".config"), project);
  const model = await startScriptedModel(script);
  const env = { PATH: process.env.PATH, HOME: home, ...model.env, ...more };
  const started = [];
  onTestFinished(async () => {
    for (const child of started) child.kill("SIGKILL");
    await Promise.all(started);
    await model.close();
  });

  /** Await it for the result, or keep it to send it signals. */
  const slipway = (...args) => {
    const cwd = existsSync(dir) ? dir : home;
    const child = execa(process.execPath, [...SHORT_LIVED, CLI, ...args], {
      cwd,
      env,
      extendEnv: false,
      reject: false,
      all: true,
      stdin: "ignore",
    });
    started.push(child);
    return child;
  };
  /** With `--json`: the object, with `exitCode` and `stderr` beside its fields. */
  const json = async (...args) => {
    const { stdout, stderr, exitCode } = await slipway(...args, "--json");
    return { ...JSON.parse(stdout), exitCode, stderr };
  };
  /** The first request of each call to a role. */
  const sessions = (role) => model.requests.filter((request) => request.step === 0 && (!role || request.role === role));
  return { dir, home, env, model, slipway, json, sessions, runDir: () => onlyRunDir(dir), events: () => eventsIn(dir) };
}

function onlyRunDir(dir) {
  const runs = join(dir, ".slipway", "runs");
  const name = existsSync(runs) && readdirSync(runs).find((entry) => !entry.startsWith("."));
  return join(runs, name || "none");
}

function eventsIn(dir) {
  const path = join(onlyRunDir(dir), "journal.jsonl");
  const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : [];
  return lines.map((line) => JSON.parse(line));
}
