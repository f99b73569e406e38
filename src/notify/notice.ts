// Which events a person is told of, and in what words.
import { stripVTControlCharacters } from "node:util";
import type { Event } from "../core/events.ts";
import type { RunState } from "../core/state.ts";
import { doneCount } from "../core/task-index.ts";
import { clip } from "../core/text.ts";
import { describeSpend } from "../report/usage-text.ts";

export interface Notice {
  event: "approved" | "rejected" | "failed" | "paused" | "question";
  /** One plain line. It can quote an agent. */
  message: string;
}

const MESSAGE_LENGTH = 1000;

export function notice(event: Notice["event"], text: string): Notice {
  const line = stripVTControlCharacters(clip(text, 4 * MESSAGE_LENGTH)).replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ");
  return { event, message: clip(line.trim(), MESSAGE_LENGTH) };
}

export function noticeOf(event: Event, state: RunState): Notice | undefined {
  switch (event.type) {
    case "run.finished": {
      const tally = `${doneCount(state)} of ${state.tasks.size} tasks done, for ${describeSpend(state.spend)}.`;
      return notice(event.status, [tally, ...event.reasons].join(" "));
    }
    case "run.paused":
      return notice("paused", `${clip(event.reasons.join(" "), MESSAGE_LENGTH - 200)} Next: ${event.next}`);
    case "task.parked":
      return notice("question", `Task ${event.task} asks: ${event.question}`);
    case "step.started":
      // With nobody there to be asked, the run pauses, and that is told instead.
      if (state.limits.answers !== "person") return undefined;
      if (event.step.kind === "approve") return notice("question", "The plan waits for approval.");
      return event.step.kind === "ask" ? notice("question", "The spec has open questions.") : undefined;
    default:
      return undefined;
  }
}
