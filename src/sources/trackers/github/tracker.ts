import type { GitHubIssues } from "../../../core/tracker.ts";
import type { Following } from "../open.ts";
import type { Adapter } from "../types.ts";
import { labelAdapter } from "./backlog.ts";

export { githubSource as source } from "./source.ts";

export function adapter({ repository, label = "" }: GitHubIssues, { signal }: Following): Promise<Adapter> {
  return labelAdapter(repository, label, signal);
}
