// The library on real git, lanes, sandbox and checks, with no runtime: quicker, where the runtime is not the point.
import { loadConfig, MockProvider, Orchestrator } from "../../src/index.ts";
import { projectDir } from "./project.ts";
import { writeFiles } from "./repo.ts";
import { approval, done, moduleFiles } from "./team.ts";

const ROLES = "product spec-reviewer architect planner critic judge developer fixer qa security reviewer".split(" ");

/** For a developer's handler. */
export function edits(request, files, output = done()) {
  writeFiles(request.cwd, files);
  return output;
}

/** A role's own function may return nothing, to behave as usual. `config` overrides the project's. */
export function mockProject({ dir: folder, files, runner, beforeTests, roles = {}, config, ...options } = {}) {
  const dir = projectDir(process.env.XDG_CONFIG_HOME, { dir: folder, files, runner, beforeTests });
  const handle = async (request) =>
    (await roles[request.role]?.(request)) ??
    (["developer", "fixer"].includes(request.role)
      ? edits(request, moduleFiles(request.task))
      : approval(request.role, request.prompt));
  const provider = new MockProvider(
    Object.fromEntries([...ROLES, ...Object.keys(roles)].map((role) => [role, handle])),
  );
  const events = [];
  const orchestrator = new Orchestrator({
    root: dir,
    provider,
    config: config && loadConfig(dir, { overrides: config }),
    onEvent: (event) => events.push(event),
    ...options,
  });
  const calls = (role) => provider.calls.filter((call) => !role || call.role === role);
  return { dir, orchestrator, provider, events, calls };
}
