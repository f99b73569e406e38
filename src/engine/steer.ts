import { setTimeout } from "node:timers/promises";
import { UsageError } from "../core/errors.ts";
import { eventsFor, type Instruction } from "../core/instructions.ts";
import { post } from "../store/inbox.ts";
import { Journal, RunBusyError } from "../store/journal.ts";
import { lockPath } from "../store/journal-reader.ts";
import { holderOf } from "../store/lock.ts";
import { isLive, readRun, runDir } from "../store/runs.ts";

const POLL_MS = 100;
const STOP_POLLS = 600;

/** Tells a run something, whether or not a process is at work on it. True when one is, and will act on it. */
export async function steer(root: string, run: string, instruction: Instruction): Promise<boolean> {
  const dir = runDir(root, run);
  let journal: Journal;
  try {
    journal = await Journal.open(dir);
  } catch (error) {
    if (!(error instanceof RunBusyError)) throw error;
    // Only so that an instruction which does not fit is refused here, where the person can see it.
    eventsFor(readRun(root, run), instruction);
    post(dir, instruction);
    return true;
  }
  try {
    const events = eventsFor(journal.state, instruction);
    journal.record(...events, { type: "run.paused", reasons: ["It has new instructions."], next: "slipway resume" });
    return false;
  } finally {
    await journal.close();
  }
}

/** Has the run save its work and pause. False when no process was at work on it. */
export async function stopRun(root: string, run: string): Promise<boolean> {
  if (!(await isLive(root, run))) return false;
  const dir = runDir(root, run);
  for (let polls = 0; await isLive(root, run); polls += 1) {
    if (polls === STOP_POLLS) {
      const pid = holderOf(lockPath(dir));
      throw new UsageError(
        `Process ${pid} holds run ${run}, and has not stopped.`,
        `If it is suspended or hung, run \`kill -9 ${pid}\`. Nothing is lost by that: \`slipway resume\` goes on.`,
      );
    }
    // Asked again each second, because a sitting that is only starting takes an early request for a stale one.
    if (polls % 10 === 0) post(dir, { kind: "stop" });
    await setTimeout(POLL_MS);
  }
  return true;
}
