import type { Happening } from "../../core/events.ts";
import type { IssueStatus } from "../../core/tracker.ts";
import type { Criterion } from "../../core/work.ts";

/** An issue of either tracker, in Slipway's terms. */
export interface Issue extends Pick<Criterion, "text" | "steps" | "priority" | "category"> {
  id: string;
  /** What people call it: `ENG-12` or `#12`. */
  name: string;
  /** The id of its first criterion and task. */
  key: string;
  status: IssueStatus;
  /** It is not to be built yet, as in a triage queue. */
  held?: boolean;
  /** Its author can edit it without write access, so later edits are not taken in. */
  outsider?: boolean;
  /** `open` matters for one that is outside the backlog. */
  blockers: Array<{ id: string; open: boolean }>;
  /** By id. Only those of people who may direct the work. */
  comments: Map<string, Comment>;
}

export interface Comment {
  author: string;
  text: string;
  /** ISO 8601. */
  createdAt: string;
}

/** One tracker, for one run. */
export interface Adapter {
  name: string;
  /** By id, as of the last `pull`. */
  issues: Map<string, Issue>;
  /** Reads what has changed. Only a `whole` read notices what is gone, or has been unblocked from outside. */
  pull(whole: boolean): Promise<void>;
  /** Links for the issues that were made from the run's own criteria, and have none yet. */
  recognise?(): Happening[];
  /** Brings the tracker in line with the run. Safe to repeat, and to cut short anywhere. */
  push?(): Promise<void>;
}

/** An outage or a rate limit: the same call may succeed later. */
export class Unavailable extends Error {
  override name = "Unavailable";
  /** When the service has said that it will take calls again, in epoch milliseconds. */
  readonly retryAt: number | undefined;

  constructor(message: string, retryAt?: number) {
    super(message);
    this.retryAt = retryAt;
  }
}
