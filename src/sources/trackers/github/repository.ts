// Which repository is meant, where its API is, and which token may go there.
import { execa } from "execa";
import { UsageError } from "../../../core/errors.ts";
import type { Repo } from "../../../workspace/git/repo.ts";
import { requireSafeAddress } from "../address.ts";

export interface Repository {
  host: string;
  owner: string;
  repo: string;
}

const PUBLIC = "github.com";
const PATH = String.raw`([\w.-]+)/([\w.-]+?)(?:\.git)?/?`;
const REMOTES = [
  new RegExp(String.raw`^https?://(?:[^/]*@)?([\w.-]+(?::\d+)?)/${PATH}$`),
  // An SSH port is not the API's.
  new RegExp(String.raw`^(?:ssh|git)://(?:[^/]*@)?([\w.-]+)(?::\d+)?/${PATH}$`),
  new RegExp(String.raw`^(?:[^/@]*@)?([\w.-]+):/?${PATH}$`),
];

export function nameOf({ host, owner, repo }: Repository): string {
  return `${host}/${owner}/${repo}`.toLowerCase();
}

/** `[host/]owner/name`. */
export function parseName(name: string): Repository | undefined {
  return matching(new RegExp(String.raw`^(?:([\w.-]+(?::\d+)?)/)?${PATH}$`), name);
}

export function parseRemote(address: string): Repository | undefined {
  return REMOTES.map((pattern) => matching(pattern, address)).find(Boolean);
}

function matching(pattern: RegExp, text: string): Repository | undefined {
  const [, host = ownHost(), owner, repo] = pattern.exec(text) ?? [];
  return owner && repo
    ? { host: host.toLowerCase().replace(/^(www|ssh)\.(?=github\.com$)/, ""), owner, repo }
    : undefined;
}

/** From the environment or git's own settings, never from a committed file. */
export async function repositoryOf(repo: Repo, remote = "origin"): Promise<Repository> {
  const { GH_REPO, GITHUB_REPOSITORY = "" } = process.env;
  // As written, then with `insteadOf` applied: either may be the short form.
  const written = await repo.git(["config", "--get", `remote.${remote}.url`], { allow: [1] });
  const expanded = written && (await repo.git(["remote", "get-url", "--", remote]));
  const found = GH_REPO
    ? parseName(GH_REPO)
    : (parseRemote(expanded) ?? parseRemote(written) ?? parseName(GITHUB_REPOSITORY));
  if (found) return found;
  throw new UsageError(
    GH_REPO
      ? "GH_REPO is not [HOST/]OWNER/NAME."
      : `The remote ${remote} is ${written ? "not a GitHub repository" : "not set"}.`,
    "Set the remote, or set GH_REPO to [HOST/]OWNER/NAME.",
  );
}

export function apiAddress(host: string): string {
  const { GITHUB_API_URL } = process.env;
  if (GITHUB_API_URL) requireSafeAddress("GITHUB_API_URL", GITHUB_API_URL);
  if (GITHUB_API_URL) return GITHUB_API_URL.replace(/\/+$/, "");
  return isHosted(host) ? `https://api.${host}` : `https://${host}/api/v3`;
}

/** The environment's token goes only to GitHub, or to a host that the environment names too. */
export async function tokenFor(host: string): Promise<string> {
  const { GH_TOKEN, GITHUB_TOKEN, GITHUB_API_URL } = process.env;
  const isVouchedFor = Boolean(GITHUB_API_URL) || host === ownHost() || host === PUBLIC;
  // gh would hand these to any host that it is asked about.
  const env = { GH_TOKEN: "", GITHUB_TOKEN: "", GH_ENTERPRISE_TOKEN: "", GITHUB_ENTERPRISE_TOKEN: "" };
  const fromGh = async (): Promise<string> => {
    const options = { env: isVouchedFor ? {} : env, reject: false, stdin: "ignore", timeout: 30_000 } as const;
    const { failed, stdout } = await execa("gh", ["auth", "token", `--hostname=${host}`], options);
    return failed ? "" : stdout;
  };
  const token = ((isVouchedFor && (GH_TOKEN || GITHUB_TOKEN)) || (await fromGh())).trim();
  if (/[^!-~]/.test(token)) throw new UsageError("The GitHub token holds a space or a character that no token has.");
  if (token) return token;
  const variables = isVouchedFor ? "GH_TOKEN" : `GH_TOKEN and GH_HOST=${host}`;
  throw new UsageError(
    `There is no token for ${host}.`,
    `Set ${variables}, or run \`gh auth login --hostname ${host}\`.`,
  );
}

function ownHost(): string {
  const { GH_HOST, GITHUB_SERVER_URL } = process.env;
  return (GH_HOST || GITHUB_SERVER_URL || PUBLIC).replace(/^https?:\/\/|\/+$/g, "").toLowerCase();
}

function isHosted(host: string): boolean {
  return host === PUBLIC || host.endsWith(".ghe.com");
}
