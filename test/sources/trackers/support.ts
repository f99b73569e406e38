import { execa } from "execa";
import { onTestFinished, vi } from "vitest";
import { CLI } from "../../support/cli.ts";
import { edits, mockProject } from "../../support/mock.ts";
import { scratch } from "../../support/repo.ts";
import { done, moduleFiles } from "../../support/team.ts";

export function useEnv(env) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

/** An XML spec. Each feature is `[title, fields]`. */
export function specOf(features) {
  const tags = features.map(([title, fields = {}], index) => {
    const inner = Object.entries({ title, description: `Add the ${title} module.`, ...fields }).map(
      ([name, text]) => `<${name}>${text}</${name}>`,
    );
    return `<feature_${index + 1}>\n${inner.join("\n")}\n</feature_${index + 1}>`;
  });
  return `<project_specification>\n<project_name>Shop</project_name>\n<overview>A small shop.</overview>\n<core_features>\n${tags.join("\n")}\n</core_features>\n</project_specification>\n`;
}

/** A project whose developers add one module each, named after the run and the task. `onTask` may give another answer. */
export function trackedProject({ onTask, summary = "Done.", roles, ...options } = {}) {
  let sessions = 0;
  const developer = async (request) => {
    const name = `${request.task}-${Date.now().toString(36)}${++sessions}`;
    return (await onTask?.(request)) ?? edits(request, moduleFiles(name), done({ summary }));
  };
  const project = mockProject({ ...options, roles: { developer, fixer: developer, ...roles } });
  const notes = () =>
    project.events
      .filter(({ type }) => type === "note")
      .map(({ text }) => text)
      .join("\n");
  return { ...project, notes, built: () => project.calls("developer").map(({ task }) => task) };
}

/** Runs the real command line until it ends by itself, killing it once after each request that `when` picks has had its effect. */
export async function killedAfterEach(service, when, dir, ...args) {
  const seen = new Set();
  for (let kills = 0; ; kills += 1) {
    const env = { PATH: process.env.PATH, HOME: scratch(), ...service.env };
    const child = execa(process.execPath, [CLI, ...args], {
      cwd: dir,
      env,
      extendEnv: false,
      reject: false,
      all: true,
    });
    service.after = async (request) => {
      const key = when(request);
      if (!key || seen.has(key)) return false;
      seen.add(key);
      child.kill("SIGKILL");
      await child;
      return true;
    };
    const result = await child;
    service.after = undefined;
    if (!result.signal) return { ...result, kills };
  }
}
