// A person's word from the page. It goes through the command line's own operations.
import { setTimeout } from "node:timers/promises";
import pLimit, { type LimitFunction } from "p-limit";
import * as z from "zod";
import { UsageError } from "../core/errors.ts";
import type { Instruction } from "../core/instructions.ts";
import { clip, short } from "../core/text.ts";
import type { Orchestrator } from "../operations/orchestrator.ts";
import { isLive } from "../store/runs.ts";
import type { FollowedRun } from "./followed-run.ts";
import { resumeDetached, resumeFlagsFor } from "./resume.ts";

const LONGEST_REASONS = 300;

const task = z.string();
const action = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("answer"), answers: z.array(z.string()), task: task.optional() }),
  z.object({ kind: z.literal("note"), task, text: z.string().trim().min(1) }),
  z.object({ kind: z.literal("retry"), task: task.optional() }),
  z.object({ kind: z.literal("skip"), task }),
  z.object({ kind: z.literal("budget"), usd: z.number() }),
  z.object({ kind: z.literal("revise"), text: z.string() }),
  z.object({ kind: z.literal("close"), partial: z.boolean().optional() }),
  z.object({ kind: z.literal("approve") }),
  z.object({ kind: z.literal("pause") }),
  z.object({ kind: z.literal("resume") }),
  z.object({ kind: z.literal("discard") }),
]);

export type Action = z.infer<typeof action>;

export interface SteeringOptions {
  orchestratorFor(root: string): Promise<Orchestrator>;
  /** Passed on to `slipway resume`. */
  resumeFlags: string[];
}

export class Steering {
  readonly #options: SteeringOptions;
  /** One action at a time for each run. The page shows a pause before the action that caused it has returned. */
  readonly #queues = new Map<string, LimitFunction>();
  readonly #refusals = new Map<string, string>();

  constructor(options: SteeringOptions) {
    this.#options = options;
  }

  /** Why the last resume from here gave up, which the journal cannot tell. */
  refusalOf(run: FollowedRun): string | undefined {
    return this.#refusals.get(run.dir);
  }

  /** Says what came of it. Throws a `UsageError` when it does not fit the run. */
  async perform(run: FollowedRun, given: unknown): Promise<string> {
    const parsed = action.safeParse(given);
    if (!parsed.success) throw new UsageError(`That is not an action.\n${z.prettifyError(parsed.error)}`);
    const inTurn = this.#queues.get(run.dir) ?? pLimit(1);
    this.#queues.set(run.dir, inTurn);
    return inTurn(async () => {
      // A process keeps the lock for a moment after its last event, and reads no more instructions then.
      while ((await run.read()).state.status !== "running" && (await isLive(run.root, run.name))) await setTimeout(100);
      this.#refusals.delete(run.dir);
      return this.#perform(run, parsed.data, await this.#options.orchestratorFor(run.root));
    });
  }

  async #perform(run: FollowedRun, action: Action, orchestrator: Orchestrator): Promise<string> {
    const choice = { run: run.name };
    const flags = resumeFlagsFor((await run.read()).state, action);
    switch (action.kind) {
      case "pause":
        return (await orchestrator.stop(choice)) ? "Paused, with all work saved." : "No process was at work on it.";
      case "resume":
        return this.#resume(run, flags);
      case "discard":
        return `Discarded. What had landed is kept in ${(await orchestrator.discard(choice)).kept}.`;
      case "close": {
        const { closed, reasons, next, into, commit, untold } = await orchestrator.close({
          ...choice,
          partial: action.partial,
        });
        const missing = reasons.length > 0 && clip(reasons.join(" "), LONGEST_REASONS);
        if (closed) return [`Closed: ${into} is at ${short(commit ?? "")}.`, missing, untold].filter(Boolean).join(" ");
        throw new UsageError(["It is not closed, and nothing has moved.", ...reasons].join("\n"), `Next: ${next}`);
      }
      default:
        if (await orchestrator.steer(action satisfies Instruction, choice)) return "The run has been told.";
        return action.kind === "note" ? "The note will be read when the run resumes." : this.#resume(run, flags);
    }
  }

  async #resume(run: FollowedRun, flags: string[]): Promise<string> {
    if (await isLive(run.root, run.name)) return "It is under way already.";
    await resumeDetached(run, [...this.#options.resumeFlags, ...flags], (refusal) =>
      this.#refusals.set(run.dir, refusal),
    );
    return flags.includes("--yes") ? "Resumed, with --yes as before." : "Resumed.";
  }
}
