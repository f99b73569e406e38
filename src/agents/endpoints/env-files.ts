import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { readFile, realpath } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { messageOf, UsageError } from "../../core/errors.ts";
import type { Env } from "../../store/home.ts";

export interface EnvSources {
  /** In place of `process.env`. */
  env?: Env;
  /** A file of keys that the user named. */
  envFile?: string;
  /** The project's folder, which may have `.slipway/.env`. */
  root?: string;
}

const MODEL_SETTING = /^(ANTHROPIC_|CLAUDE_CODE_OAUTH_TOKEN$)/;
export const SECRET: RegExp = /^(ANTHROPIC_(API_KEY(_\d+)?|AUTH_TOKEN)|CLAUDE_CODE_OAUTH_TOKEN)$/;

async function readVariables(file: string): Promise<Env> {
  const { parse } = await import("dotenv");
  const text = await readFile(file).catch((error) => {
    throw new UsageError(
      `Cannot read the keys in ${file}: ${messageOf(error)}`,
      "Keys come from a readable file of NAME=value lines: --env-file, or .slipway/.env.",
    );
  });
  return parse(text);
}

/** Only these are taken: the rest of such a file belongs to the app, or to another provider. */
function modelSettings(variables: Env): Env {
  return Object.fromEntries(Object.entries(variables).filter(([name, value]) => value && MODEL_SETTING.test(name)));
}

/** Whether git has this very path, as a file, a link or a submodule. Some file systems ignore case. */
async function isTracked(path: string): Promise<boolean> {
  const name = basename(path).toLowerCase();
  const args = ["ls-files", "-z", "--", `:(icase,literal)${name}`];
  const listing = await promisify(execFile)("git", args, { cwd: dirname(path) }).catch(() => undefined);
  return listing?.stdout.toLowerCase().split("\0").includes(name) ?? false;
}

async function projectVariables(root: string): Promise<Env> {
  const file = join(root, ".slipway", ".env");
  if (!existsSync(file)) return {};
  if ((await isTracked(file)) || (await isTracked(dirname(file)))) {
    throw new UsageError(
      `${file} comes from git, so whoever can commit could choose where your keys go.`,
      "Check what it holds, then run `git rm --cached .slipway/.env`, or delete it.",
    );
  }
  return readVariables(file);
}

async function namedSettings(file: string): Promise<Env> {
  const settings = modelSettings(await readVariables(file));
  const routing = Object.keys(settings).find((name) => !SECRET.test(name) && !/_MODEL(_\d+)?$/.test(name));
  if (routing && (await isTracked(await realpath(file)))) {
    throw new UsageError(
      `${file} is tracked by git and sets ${routing}. A committed file cannot choose where a key goes.`,
      `Set ${routing} in the environment or in .slipway/.env instead.`,
    );
  }
  return settings;
}

/** The named file overrides the environment, which overrides `.slipway/.env`. */
export async function loadEnv({ env = process.env, envFile, root }: EnvSources): Promise<Env> {
  const ambient = Object.entries(env).filter(([name, value]) => value || !MODEL_SETTING.test(name));
  return {
    ...(root ? modelSettings(await projectVariables(root)) : {}),
    ...Object.fromEntries(ambient),
    ...(envFile ? await namedSettings(envFile) : {}),
  };
}

/** Another provider's key, from the same places in the same order. */
export async function loadKey(
  name: string,
  { env = process.env, envFile, root }: EnvSources,
): Promise<string | undefined> {
  const keyIn = (variables: Env): string | undefined => variables[name]?.trim() || undefined;
  return (
    keyIn(envFile ? await readVariables(envFile) : {}) ?? keyIn(env) ?? keyIn(root ? await projectVariables(root) : {})
  );
}

export function whereKeysGo(name: string): string {
  return `Set ${name} in the environment or in .slipway/.env.`;
}

/** What to do when nothing can pay. The app's own keys are never used unless the user names their file. */
export async function howToPay(root: string | undefined): Promise<string> {
  const appFile = root && join(root, ".env");
  const appSettings = appFile ? await readVariables(appFile).catch(() => ({})) : {};
  if (Object.keys(modelSettings(appSettings)).some((name) => SECRET.test(name))) {
    return `The project's .env has a key, which may be the app's own. To bill it, add: --env-file ${appFile}`;
  }
  return `${whereKeysGo("ANTHROPIC_API_KEY")} \`slipway demo\` needs no account.`;
}
