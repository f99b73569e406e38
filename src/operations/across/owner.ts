// Whose a repository is, by its remote.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { runGit } from "../../workspace/git/run.ts";

const GH_TIMEOUT_MS = 3000;
const HOSTED = /^(?:(?!file:)[a-z+]+:\/\/[^/]+\/|[^/:]+:(?!\/\/)\/?)(?:scm\/|v3\/)?~?([^/]+)\/[^/]/i;

/** The person's account names, in lower case. Several can be given, with commas, for their organisations. */
export async function accountNames(dir: string, env: NodeJS.ProcessEnv = process.env): Promise<string[]> {
  const setting = async (key: string): Promise<string> =>
    (await runGit(dir, ["config", "--get", key], { allow: [1, 128] })).stdout.toString().trim();
  const names =
    env.SLIPWAY_GIT_USER ||
    env.AUTOPILOT_GIT_USER ||
    (await setting("slipway.user")) ||
    (await setting("autopilot.user")) ||
    (await ghLogin());
  return names.toLowerCase().match(/[^\s,]+/g) ?? [];
}

/** Undefined for a repository with no hosted remote, which is the person's own. Rejects for a broken one. */
export async function ownerOf(root: string): Promise<string | undefined> {
  // Named, or git would take a broken repository for a folder of the one around it.
  const at = { gitDir: join(root, ".git"), workTree: root };
  const remotes = (await runGit(root, ["remote", "-v"], { at })).stdout.toString();
  const [, url = ""] = /^origin\t(\S+)/m.exec(remotes) ?? /\t(\S+)/.exec(remotes) ?? [];
  return ownerIn(url);
}

export function ownerIn(url: string): string | undefined {
  return HOSTED.exec(url)?.[1];
}

/** From gh's own settings, with no request. */
function ghLogin(): Promise<string> {
  return promisify(execFile)("gh", ["config", "get", "user", "--host", "github.com"], { timeout: GH_TIMEOUT_MS }).then(
    ({ stdout }) => stdout,
    () => "",
  );
}
