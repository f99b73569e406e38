// For the library, which must not load octokit until it is used.
import type { Offer, PullRequestOptions } from "./pull-request.ts";
import type { Watched, WatchOptions } from "./watch.ts";

export async function openPullRequest(options: PullRequestOptions): Promise<Offer> {
  return (await import("./pull-request.ts")).openPullRequest(options);
}

export async function watchPullRequest(options: WatchOptions): Promise<Watched> {
  return (await import("./watch.ts")).watchPullRequest(options);
}
