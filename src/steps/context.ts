import { join } from "node:path";
import type { Provider } from "../agents/provider.ts";
import type { Bench } from "../checks/evidence/index.ts";
import type { Happening } from "../core/events.ts";
import type { Check } from "../core/evidence.ts";
import type { Person } from "../core/person.ts";
import type { RunState } from "../core/state.ts";
import type { Step, StepOf } from "../core/steps.ts";
import type { Config } from "../store/config/types.ts";
import type { Repo } from "../workspace/git/repo.ts";
import type { Lanes } from "../workspace/lanes/lanes.ts";

/** What one sitting of a run works with. */
export interface RunContext {
  repo: Repo;
  config: Config;
  provider: Provider;
  person?: Person;
  /** The run's folder. */
  dir: string;
  /** Live: other steps' results change it across every `await`. */
  state: RunState;
  record(...happenings: Happening[]): void;
  /** Opens the sandbox when first needed. */
  lanes(): Promise<Lanes>;
  /** Says who pays and how much, once in a sitting unless `again`. */
  quote(again?: boolean): Promise<void>;
  /** Lets the provider get ready for the sessions that will follow once these checks are the run's. */
  lookAhead?(checks: Check[]): void;
}

export interface StepContext extends RunContext {
  signal: AbortSignal;
}

/** Does one step, and gives its results for the journal. */
export type Performer<Kind extends Step["kind"]> = (step: StepOf<Kind>, context: StepContext) => Promise<Happening[]>;

export async function benchOf(
  context: Pick<StepContext, "repo" | "config" | "dir" | "lanes"> & { signal?: AbortSignal },
): Promise<Bench> {
  const { repo, config, dir, signal } = context;
  const lanes = await context.lanes();
  return {
    repo,
    config,
    signal,
    withCheckout: (commit, use) => lanes.withCheckout(commit, use, signal),
    cacheDir: join(dir, "results"),
    screenshotDir: join(dir, "screenshots"),
  };
}
