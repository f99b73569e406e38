import { cp, mkdir, mkdtemp, readdir, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { messageOf, UsageError } from "../core/errors.ts";
import { startScriptedModel } from "../testing/index.ts";
import { runGit } from "../workspace/git/run.ts";
import { demoFolder } from "./files.ts";
import { demoScript } from "./script.ts";

export interface DemoOptions {
  /** A new or empty folder for the repository. By default, a temporary one. */
  dir?: string;
  /** How long each of the model's turns takes. */
  delayMs?: number;
}

export interface DemoStage {
  /** The repository. It outlasts `close`. */
  dir: string;
  /** The whole environment for Slipway: a scratch home and the scripted model, with no key or config of the user's. */
  env: Record<string, string>;
  close(): Promise<void>;
}

const HARMLESS = /^(TMPDIR|TERM|COLORTERM|NO_COLOR|FORCE_COLOR|LANG|LC_\w+|TZ|CI)$/;

/** Makes the demo's repository, and starts its scripted model. Then build `DEMO_REQUEST` there, under `env`. */
export async function stageDemo({ dir: wanted, delayMs = 300 }: DemoOptions = {}): Promise<DemoStage> {
  const dir = await emptyFolder(wanted ?? join(await mkdtemp(join(tmpdir(), "slipway-demo-")), "bookshelf"));
  await commitStart(dir);
  const home = await realpath(await mkdtemp(join(tmpdir(), "slipway-demo-home-")));
  const model = await startScriptedModel(demoScript, { delayMs });
  return {
    dir,
    env: {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => HARMLESS.test(name))),
      ...model.env,
      HOME: home,
      // A version manager's shim would look for Node in the scratch home.
      PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
    },
    async close() {
      await model.close();
      await rm(home, { recursive: true, force: true, maxRetries: 3 });
      await runGit(dir, ["worktree", "prune"]);
    },
  };
}

async function emptyFolder(dir: string): Promise<string> {
  await mkdir(dir, { recursive: true }).catch((error) => {
    throw new UsageError(
      `The demo cannot make its folder: ${messageOf(error)}`,
      "Name another with -C, or leave it out.",
    );
  });
  if ((await readdir(dir)).length === 0) return realpath(dir);
  throw new UsageError(`The demo makes a repository of its own, and ${dir} is not empty.`, "Name a new folder.");
}

async function commitStart(dir: string): Promise<void> {
  await cp(demoFolder("start"), dir, { recursive: true });
  const options = {
    env: { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" },
    config: { "user.name": "Slipway", "user.email": "slipway@localhost", "core.excludesFile": "/dev/null" },
  };
  await runGit(dir, ["init", "-qb", "main"], options);
  await runGit(dir, ["add", "-A"], options);
  await runGit(dir, ["commit", "-qm", "Start the bookshelf"], options);
}
