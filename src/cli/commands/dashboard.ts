import { once } from "node:events";
import { resolve } from "node:path";
import { EXIT } from "../../core/exit.ts";
import { startDashboard } from "../../dashboard/server.ts";
import { projectRoot } from "../../store/runs.ts";
import { findProjects } from "../../store/scan.ts";
import { printJson, say, tell } from "../output.ts";
import type { CommonFlags } from "../surface/flags.ts";

interface DashboardFlags extends CommonFlags {
  port?: number;
  open: boolean;
  scan?: string;
  envFile?: string;
  sandbox: boolean;
}

export async function dashboard(flags: DashboardFlags): Promise<number> {
  const { port, scan, envFile, sandbox } = flags;
  const stopped = Promise.race(["SIGINT", "SIGTERM"].map((signal) => once(process, signal)));
  const server = await startDashboard({
    port,
    findRoots: () => (scan === undefined ? [projectRoot(flags.projectDir ?? ".")] : findProjects(scan)),
    resumeFlags: [...(envFile ? ["--env-file", resolve(envFile)] : []), ...(sandbox ? [] : ["--no-sandbox"])],
    // The engine is loaded when it is first needed: looking at a run does not wait for it.
    async orchestratorFor(root) {
      const [{ Orchestrator }, { configFor }] = await Promise.all([
        import("../../operations/orchestrator.ts"),
        import("../sit.ts"),
      ]);
      return new Orchestrator({ root, config: configFor({ projectDir: root, sandbox }) });
    },
  });
  if (flags.json) printJson({ url: server.url });
  else say(`The dashboard is at ${server.url}`);
  tell("Whoever has this link can steer your runs. Ctrl+C ends the dashboard, and leaves runs at work.");
  if (flags.open) await openBrowser(server.ticketUrl());
  await stopped;
  await server.close();
  return EXIT.ok;
}

async function openBrowser(url: string): Promise<void> {
  const { default: open } = await import("open");
  const failed = (): void => tell("No browser could be opened. Open the link yourself.");
  await open(url).then((opener) => opener.once("error", failed), failed);
}
