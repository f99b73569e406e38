import { Octokit, RequestError } from "octokit";
import { messageOf, UsageError } from "../../../core/errors.ts";
import { clip } from "../../../core/text.ts";
import { abortAfter } from "../../../workspace/signals.ts";
import { REQUEST_MS } from "../patience.ts";
import { Unavailable } from "../types.ts";
import { apiAddress, type Repository, tokenFor } from "./repository.ts";

export class Refusal extends UsageError {
  readonly status: number;

  constructor({ status, message }: RequestError) {
    const hint = [401, 403, 404].includes(status) ? "Check the name, and what the token may do." : undefined;
    super(`GitHub refused (${status}): ${clip(message, 400).replace(/\.?$/, ".")}`, hint);
    this.status = status;
  }
}

export interface Author {
  login: string;
  type?: string;
}

export class GitHub {
  readonly api: Octokit;
  /** To spread into a call. */
  readonly where: { owner: string; repo: string };
  readonly #writers = new Map<string, boolean>();

  static async connect(repository: Repository, signal?: AbortSignal): Promise<GitHub> {
    return new GitHub(repository, await tokenFor(repository.host), signal);
  }

  private constructor({ host, owner, repo }: Repository, auth: string, signal: AbortSignal | undefined) {
    this.where = { owner, repo };
    // Octokit's own retries would send a creation twice, and its waits cannot be interrupted.
    this.api = new Octokit({
      auth,
      baseUrl: apiAddress(host),
      userAgent: "slipway",
      retry: { enabled: false },
      throttle: { enabled: false },
    });
    this.api.hook.before("request", (options) => {
      // Otherwise it warns on the console at each answer that GitHub marks as deprecated, in the middle of the display.
      options.request = { ...options.request, signal: abortAfter(REQUEST_MS, signal), log: { warn() {} } };
    });
    // Octokit gives a body that broke off as a string, and its paging takes an empty one for a list of nothing.
    this.api.hook.after("request", ({ data }, { url }) => {
      if (typeof data === "string" && !url.endsWith("/logs")) throw new Error("its answer is not whole");
    });
    this.api.hook.error("request", (error) => {
      throw classify(error);
    });
  }

  /** By permission: being a member or a collaborator may mean no more than reading. */
  async canWrite(author: Author | null | undefined): Promise<boolean> {
    if (!author || author.type === "Bot") return false;
    const { login: username } = author;
    if (!this.#writers.has(username)) {
      const answer = await this.api.rest.repos
        .getCollaboratorPermissionLevel({ ...this.where, username })
        .catch((error) => {
          if (!(error instanceof Refusal && [403, 404].includes(error.status))) throw error;
        });
      this.#writers.set(username, ["admin", "write"].includes(answer?.data.permission ?? ""));
    }
    return this.#writers.get(username) === true;
  }

  async byWriters<Item extends { user: Author | null }>(items: Item[]): Promise<Item[]> {
    const kept: Item[] = [];
    // One at a time, as GitHub asks.
    for (const item of items) if (await this.canWrite(item.user)) kept.push(item);
    return kept;
  }
}

function classify(error: Error): Error {
  if (!(error instanceof RequestError) || !error.response)
    return new Unavailable(`GitHub cannot be reached (${messageOf(error)}).`);
  const { status, headers } = error.response;
  if (status >= 500) return new Unavailable(`GitHub is not working (status ${status}).`);
  const limited = (retryAt: number): Error => new Unavailable("GitHub's rate limit has been reached.", retryAt);
  if (status !== 403 && status !== 429) return new Refusal(error);
  if (headers["retry-after"] !== undefined) return limited(Date.now() + Number(headers["retry-after"]) * 1000);
  if (headers["x-ratelimit-remaining"] === "0") return limited(Number(headers["x-ratelimit-reset"]) * 1000);
  return status === 429 || /rate limit/i.test(error.message) ? limited(Date.now() + 60_000) : new Refusal(error);
}
