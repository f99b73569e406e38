// An agent's process has a sandbox to itself. In its lane's, the project's code could reach its server, or edit its history.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, utimes } from "node:fs/promises";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { quote } from "../../core/shell.ts";
import { takeLock } from "../../store/lock.ts";
import { removeTree } from "../lanes/files.ts";
import type { Program, Quarters, QuartersOptions } from "../types.ts";
import type { Control } from "./control.ts";
import { launcher, save } from "./launcher.ts";
import { proxyEnv } from "./network.ts";
import { realPath } from "./paths.ts";
import type { Policy } from "./policy.ts";
import { parentsFirst, rulesFor } from "./rules.ts";
import { agentShellScript, jobScript } from "./scripts.ts";

const BRIDGED_PORT = 23129;

/** `home` is a repository's folder under `stateHome()`, which lanes cannot see into. */
export function quartersIn(home: string): string {
  return join(home, "quarters");
}

export async function openQuarters(
  policy: Policy,
  control: Control,
  { server, name: earlier }: QuartersOptions,
): Promise<Quarters | undefined> {
  const name = earlier ?? randomBytes(6).toString("hex");
  const dir = realPath(join(quartersIn(policy.home), name));
  const home = join(dir, "home");
  const lock = earlier === undefined || existsSync(home) ? takeLock(join(dir, "lock")) : undefined;
  if (!lock) return undefined;
  try {
    const cwd = join(home, "empty");
    await mkdir(home, { recursive: true });
    // Upkeep goes by this time.
    await utimes(dir, new Date(), new Date());
    const [folder, tmp] = [control.newFolder(), control.newFolder()];
    const { enabled } = policy.config.sandbox;
    const socket = enabled && process.platform === "linux" ? join(folder, "server") : undefined;
    await once(server.listen(socket ? { path: socket } : { host: "127.0.0.1", port: 0 }), "listening");
    const port = socket ? BRIDGED_PORT : (server.address() as AddressInfo).port;
    const network = enabled ? { proxyPort: port, bridges: socket ? [{ port, socket }] : [] } : undefined;
    return {
      name,
      home,
      cwd,
      tmp,
      port,
      async install(program) {
        const own = [...rulesFor("read", [folder, ...(program.reads ?? [])]), ...rulesFor("write", [home, tmp])];
        const enter = await launcher(policy, parentsFirst([...policy.readOnlyRules, ...own]), network, false);
        // The project's own variables stay out: `NODE_OPTIONS` would run its code in here.
        // The server is no proxy, so updates, downloads and telemetry fail at once.
        const job = jobScript({ ...policy.env, HOME: home, TMPDIR: tmp, ...proxyEnv(port), ...program.env });
        const shell = save(folder, agentShellScript(save(folder, enter), save(folder, job), control.lifeline));
        return save(folder, entryScript(shell, save(folder, startScript(program, cwd))));
      },
      async close() {
        const closed = new Promise((resolve) => server.close(resolve));
        server.closeAllConnections();
        await closed;
        lock.release();
        await Promise.all([removeTree(folder), removeTree(tmp)]);
      },
    };
  } catch (error) {
    lock.release();
    throw error;
  }
}

function entryScript(shell: string, start: string): string {
  return `#!/bin/bash -p
printf -v words '%q ' ${quote(start)} "$@"
cd / && exec ${quote(shell)} "exec /bin/bash --norc $words"
`;
}

/** The files are written from inside, where a link that the program left last time can lead nowhere new. */
function startScript({ command, files }: Program, cwd: string): string {
  return [
    `mkdir -p ${quote(cwd, ...Object.keys(files).map(dirname))} && cd ${quote(cwd)} || exit`,
    ...Object.entries(files).map(([path, text]) => `printf %s ${quote(text)} >${quote(path)}`),
    `exec ${quote(...command)} "$@"`,
  ].join("\n");
}
