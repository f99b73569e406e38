import { mkdir, stat } from "node:fs/promises";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { type Check, type CheckKind, type CheckResult, isTestCheck } from "../../core/evidence.ts";
import { parseJson } from "../../core/json.ts";
import { tail } from "../../core/text.ts";
import { textIn } from "../../store/files.ts";
import { hashOf } from "../../store/hash.ts";
import { SetupError } from "../../workspace/lanes/setup-error.ts";
import type { Place } from "../../workspace/types.ts";
import { notRun, runCheck } from "../run-check.ts";
import { isTestCasePath } from "./test-files.ts";
import type { Bench } from "./types.ts";

export interface Observed extends CheckResult {
  /** Test files that were written to while it ran, or during the build before it. */
  rewritten?: string[];
  /** What failed on this tree, and passed when run again. */
  flaky?: string[];
}

/** By the check's name. */
export type Results = Map<string, Observed>;

export interface RunOptions {
  /** Test files to narrow the run to. */
  only?: string[];
  /** Run it even if there is a result for this tree, and keep nothing. */
  fresh?: boolean;
}

/** Lint goes first so that it never sees built files. Types and tests may need them. */
const ORDER: CheckKind[] = ["lint", "build", "types", "unit", "e2e", "stories"];

/** Runs checks on commits, once for each tree. */
export class Lab {
  readonly bench: Bench;
  /** Those that a person has not waived. */
  readonly checks: Check[];
  readonly #trees = new Map<string, Promise<string>>();

  constructor(bench: Bench, checks: Check[]) {
    this.bench = bench;
    this.checks = checks
      .filter(({ name }) => !bench.config.waive.includes(name))
      .sort((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind));
  }

  async run(commit: string, checks: Check[] = this.checks, { only, fresh }: RunOptions = {}): Promise<Results> {
    const results: Results = new Map();
    for (const check of fresh ? [] : checks) {
      const kept = await this.#recall(commit, check, only);
      if (kept) results.set(check.name, kept);
    }
    const wanted = checks.filter(({ name }) => !results.has(name));
    if (wanted.length === 0) return results;
    for (const [check, result] of await this.#perform(commit, wanted, only)) {
      results.set(check.name, result);
      if (!fresh) await this.keep(commit, check, result, only);
    }
    return results;
  }

  async runOne(commit: string, check: Check, options?: RunOptions): Promise<Observed> {
    return (await this.run(commit, [check], options)).get(check.name) as Observed;
  }

  /** Lends a checkout in which the build has run, whether or not it passed. Throws `SetupError`. */
  withBuilt<T>(commit: string, use: (place: Place) => Promise<T>): Promise<T> {
    return this.bench.withCheckout(commit, async (place) => {
      for (const check of this.checks) if (check.kind === "build") await this.#runIn(place, check);
      return use(place);
    });
  }

  /** Why a checkout cannot be set up, if it cannot. */
  trySetup(commit: string): Promise<string | undefined> {
    const explain = (error: unknown) => (error instanceof SetupError ? setupCause(error) : Promise.reject(error));
    return this.bench.withCheckout(commit, async () => undefined).catch(explain);
  }

  async keep(commit: string, check: Check, result: Observed, only?: string[]): Promise<void> {
    if (result.status === "unverified") return;
    await mkdir(this.bench.cacheDir, { recursive: true });
    await writeFileAtomic(await this.#fileOf(commit, check, only), JSON.stringify(result), { fsync: false });
  }

  async #recall(commit: string, check: Check, only?: string[]): Promise<Observed | undefined> {
    return parseJson(textIn(await this.#fileOf(commit, check, only)));
  }

  async #fileOf(commit: string, { name, kind, command, tool, report, cwd }: Check, only?: string[]): Promise<string> {
    const { repo, config, cacheDir } = this.bench;
    if (!this.#trees.has(commit)) this.#trees.set(commit, repo.treeOf(commit));
    const builds = this.checks.filter((check) => check.kind === "build").map((check) => check.command);
    const setting = [builds, config.env, config.setup, config.copy];
    const key = [await this.#trees.get(commit), name, kind, command, tool, report, cwd, only?.toSorted(), setting];
    return join(cacheDir, `${hashOf(JSON.stringify(key), 64)}.json`);
  }

  #runIn(place: Place, check: Check, only?: string[]): Promise<CheckResult> {
    const { config, signal } = this.bench;
    return runCheck(check, place, { timeoutSeconds: check.timeoutSeconds ?? config.checkTimeoutSeconds, signal, only });
  }

  async #perform(commit: string, wanted: Check[], only?: string[]): Promise<[Check, Observed][]> {
    const { repo, withCheckout } = this.bench;
    const needsBuild = wanted.some(({ kind }) => kind !== "lint");
    const toRun = this.checks.filter((check) => wanted.includes(check) || (needsBuild && check.kind === "build"));
    const watched = only || !wanted.some(isTestCheck) ? [] : (await repo.listFiles(commit)).filter(isTestCasePath);
    try {
      return await withCheckout(commit, async (place) => {
        const done: [Check, Observed][] = [];
        const stamps = await stampsOf(place, watched);
        for (const check of toRun) {
          const result: Observed = await this.#runIn(place, check, isTestCheck(check) ? only : undefined);
          if (isTestCheck(check)) {
            const now = await stampsOf(place, watched);
            result.rewritten = watched.filter((_, index) => now[index] !== stamps[index]);
          }
          if (wanted.includes(check)) done.push([check, result]);
        }
        return done;
      });
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      return wanted.map((check) => [check, notRun(check, setupCause(error))]);
    }
  }
}

export const SETUP_FAILED = "Set-up failed";

export function setupCause({ command, output, refusedHosts }: SetupError): string {
  const allow = refusedHosts.map(
    (host) => `The sandbox refused ${host}. If set-up needs it, run \`slipway allow ${host}\`.`,
  );
  return [`${SETUP_FAILED}: ${command}`, ...allow, tail(output.trim(), 1200)].join("\n");
}

/** The change time also shows a file that was rewritten and then put back. */
const stampsOf = (place: Place, paths: string[]) =>
  Promise.all(
    paths.map((path) =>
      stat(join(place.dir, path)).then(
        ({ ctimeMs }) => ctimeMs,
        () => undefined,
      ),
    ),
  );
