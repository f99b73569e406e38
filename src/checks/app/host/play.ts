import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { messageOf } from "../../../core/errors.ts";
import type { StoryStep } from "../../../core/evidence.ts";
import { describeStep, givesReply, isAssertion, UNIQUE } from "../../stories/steps.ts";
import type { Outcome } from "../protocol.ts";
import { ACTIONS } from "./actions.ts";
import { ASSERTIONS, describeReply } from "./assertions.ts";
import { NoBrowser } from "./chromium.ts";
import type { Visit } from "./visit.ts";

const STEPS = { ...ACTIONS, ...ASSERTIONS };
/** Some of Playwright's reads have no deadline, and never return from a page in an endless loop. */
const HUNG_MS = 60_000;

/** Plays steps until one fails. */
export async function play(steps: StoryStep[], visit: Visit, shots: "each" | "last" | "none"): Promise<Outcome> {
  const began = performance.now();
  const screenshots: Outcome["screenshots"] = [];
  const shoot = async (step: number) => {
    const png = await visit.tab?.screenshot();
    if (png) screenshots.push({ step, png });
  };
  let ending: Pick<Outcome, "status" | "problem" | "failedStep"> = { status: "passed" };
  for (const [index, step] of steps.entries()) {
    try {
      const work = perform(visit, step, steps.slice(index + 1));
      await (step.action === "run" ? work : Promise.race([work, hung()]));
    } catch (error) {
      const problem = `Step ${index + 1} (${describeStep(step)}) failed: ${explain(error, visit)}`;
      ending =
        error instanceof NoBrowser
          ? { status: "unverified", problem: error.message }
          : { status: "failed", problem, failedStep: index };
    }
    if (shots === "each") await shoot(index);
    if (ending.status !== "passed") break;
  }
  if (shots === "last") await shoot(steps.length - 1);

  // The same fault must read the same on every replay.
  const stable = (text: string) => text.replaceAll(visit.unique, UNIQUE);
  const [consoleErrors = [], failedRequests = []] = [visit.notes.consoleErrors, visit.notes.failedRequests].map(
    (set) => {
      const notes = [...set].map(stable);
      set.clear();
      return notes;
    },
  );
  const durationMs = Math.round(performance.now() - began);
  const problem = ending.problem && stable(ending.problem);
  return { ...ending, problem, durationMs, screenshots, consoleErrors, failedRequests };
}

async function hung(): Promise<never> {
  await sleep(HUNG_MS, undefined, { ref: false });
  throw new Error(`the app did not respond for ${HUNG_MS / 1000} s`);
}

async function perform(visit: Visit, step: StoryStep, later: StoryStep[]): Promise<void> {
  // What the app answered must never become part of a command.
  const fillIn = (text?: string) =>
    text && (step.action === "run" ? text.replaceAll(UNIQUE, visit.unique) : visit.fillIn(text));
  if (!isAssertion(step)) visit.isOnPage = step.action !== "request" && step.action !== "run";
  await STEPS[step.action](visit, { action: step.action, target: fillIn(step.target), value: fillIn(step.value) });
  if (!isAssertion(step) && visit.isOnPage) await visit.tab?.settle(20);

  const { reply } = visit;
  if (!givesReply(step) || reply?.from !== step.action) return;
  const isError = reply.from === "run" ? reply.status !== 0 : reply.status >= 400;
  const isExpected =
    later.find((next) => givesReply(next) || next.action === "expectStatus")?.action === "expectStatus";
  if (isError && !isExpected) throw new Error(`${describeReply(reply)}. If that is right, follow it with expectStatus`);
}

function explain(error: unknown, visit: Visit): string {
  const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : "";
  const [summary = "", ...callLog] = stripVTControlCharacters(messageOf(error)).split("\n");
  const obstacle = callLog.findLast((line) => /intercepts pointer|element is not|did not find/.test(line));
  const reason = `${summary.replace(/^\w+\.\w+: (Error: )?|\.$/g, "")}${cause}`;
  const detail = obstacle ? `: ${obstacle.replace(/^[\s-]+/, "").slice(0, 300)}` : "";
  const { app } = visit.around;
  const crash = app.hasCrashed ? ` The app has stopped. The end of its log:\n${app.log.slice(-1500)}` : "";
  return `${reason}${detail}.${crash}`.replace(/http:\/\/localhost:\d+/g, "");
}
