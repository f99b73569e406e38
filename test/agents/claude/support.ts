import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { z } from "zod";
import { ClaudeCodeProvider } from "../../../src/agents/claude/provider.ts";
import { startScriptedModel } from "../../../src/testing/index.ts";
import { scratch } from "../../support/repo.ts";

export async function scripted(script, options) {
  const model = await startScriptedModel(script, options);
  onTestFinished(() => model.close());
  return model;
}

/** A folder whose commands run with no sandbox and no limits, to test the provider alone. */
export function openLane() {
  const dir = scratch();
  const [cwd, tmp, shell] = ["the lane", "tmp", "the shell"].map((name) => join(dir, name));
  mkdirSync(cwd);
  mkdirSync(tmp);
  writeFileSync(shell, '#!/bin/sh\nCONFINED=yes exec bash -c "$1"\n', { mode: 0o755 });
  const allow = () => undefined;
  return { cwd, confinement: { shell, tmp, refuseRead: allow, refuseWrite: allow, refuseCommand: allow } };
}

/** The real runtime, with a scratch home and nothing from this machine's environment but `PATH`. */
export async function harness(script, { env: extraEnv, ...options } = {}) {
  const model = await scripted(script);
  const home = scratch();
  const lane = openLane();
  // Any secure request goes to the scripted server too, which turns it away.
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    HTTPS_PROXY: model.url,
    NO_PROXY: "127.0.0.1",
    ...model.env,
    ...extraEnv,
  };
  const events = [];
  const made = {
    model,
    home,
    env,
    events,
    ...lane,
    provider: new ClaudeCodeProvider({ env, ...options }),
    restart: () => Object.assign(made, { provider: new ClaudeCodeProvider({ env, ...options }) }),
    session: () => events.findLast((event) => event.type === "session")?.id,
    usage: () => events.flatMap((event) => event.usage ?? []),
    run: ({ cwd = lane.cwd, prompt = "Do the task.", ...changes } = {}) =>
      made.provider.run({
        role: "developer",
        name: "slipway/project/developer",
        system: "You are a developer.",
        prompt: `${prompt}\nWorking directory: ${cwd}`,
        cwd,
        tools: ["Bash", "Read", "Edit", "Write"],
        extraTools: [],
        schema: z.object({ summary: z.string() }),
        confinement: lane.confinement,
        timeoutSeconds: 170,
        stallSeconds: 170,
        signal: new AbortController().signal,
        onEvent: (event) => events.push(event),
        ...changes,
      }),
  };
  return made;
}

export const sum = (items, pick) => items.reduce((total, item) => total + pick(item), 0);
export const failure = (promise) => promise.then(() => undefined).catch((error) => error);
