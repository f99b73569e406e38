// A program: runs in the lane's sandbox, where it can reach the app, and does what the engine asks over stdio.
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { createBirpc } from "birpc";
import { signedChannel } from "../channel.ts";
import { type Greeting, type HostApi, STEP_WAIT_MS } from "../protocol.ts";
import { App } from "./app.ts";
import { Chromium } from "./chromium.ts";
import { mirrorFolder, saveFiles } from "./files.ts";
import { play } from "./play.ts";
import { Visit } from "./visit.ts";

// Without a listener, this signal would open Node's debugger to the app.
process.on("SIGUSR1", () => {});

const lines = createInterface({ input: process.stdin });
// The engine's first call can arrive in the same chunk as the greeting, so the channel opens in the same tick.
lines.once("line", (line) => serve(JSON.parse(line)));

function serve(greeting: Greeting): void {
  const scratch = mkdtempSync(join(greeting.tmp, "app-"));
  const appTmp = join(scratch, "tmp");
  mkdirSync(appTmp);
  const { SLIPWAY_NODE_OPTIONS, ...inherited } = process.env;
  const env = { ...inherited, NODE_OPTIONS: SLIPWAY_NODE_OPTIONS, PORT: `${greeting.port}`, TMPDIR: appTmp };

  const commandEnv = { ...env, HOME: mirrorFolder(homedir(), join(appTmp, "home")) };

  const app = new App(greeting, env);
  const chromium = new Chromium(greeting.app.browser);
  const newVisit = (waitMs: number) => new Visit({ app, chromium, env: commandEnv, waitMs });
  let restorers: (() => void)[] = [];
  let agentVisit: Visit | undefined;

  const api: HostApi = {
    startApp: (command) => app.start(command),
    stopApp: () => app.stop(),
    appLog: async () => app.log,
    async saveFiles() {
      restorers = [
        saveFiles(process.cwd(), join(scratch, "checkout-backup")),
        saveFiles(appTmp, join(scratch, "tmp-backup")),
      ];
    },
    async restoreFiles() {
      for (const restore of restorers) restore();
    },
    async play(steps, waitMs) {
      const visit = newVisit(waitMs);
      return play(steps, visit, "each").finally(() => visit.close());
    },
    async browse(steps, { resume, screenshot }) {
      if (!resume) await agentVisit?.close();
      if (!resume || !agentVisit) agentVisit = newVisit(STEP_WAIT_MS);
      const outcome = await play(steps, agentVisit, screenshot ? "last" : "none");
      return { ...outcome, view: await agentVisit.view() };
    },
  };
  createBirpc(api, signedChannel(lines, process.stdout, greeting.key));

  Promise.race([once(lines, "close"), once(process, "SIGTERM")]).then(async () => {
    await Promise.allSettled([app.stop(), chromium.close()]);
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
    process.exit(0);
  });
}
