// What any use of a remote needs.
import { clip } from "../../core/text.ts";
import type { Repo } from "./repo.ts";
import type { GitError, GitOptions } from "./run.ts";

/** How the person's git reaches its remotes, which Slipway's other git commands leave out. */
const TRANSPORT = /^GIT_(SSH|ASKPASS$|SSL_|PROXY_|HTTP_)/;

export function withRemote(): GitOptions {
  const own = Object.entries(process.env).flatMap(([name, value = ""]) =>
    TRANSPORT.test(name) ? [[name, value]] : [],
  );
  return { env: Object.fromEntries(own), needsTerminal: true };
}

export async function hasRemote(repo: Repo, name: string): Promise<boolean> {
  return (await repo.git(["remote"])).split("\n").includes(name);
}

/** What git said, without the login that an address may hold. */
export function remoteCause({ stderr }: GitError): string {
  return clip(stderr.trim().replace(/\/\/[^/\s]*@/g, "//"), 1000);
}
