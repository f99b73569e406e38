// Reads a step's workflow from its history, which also holds what was reported while no coordinator was there.
import { messageOf, UsageError } from "../core/errors.ts";
import type { Temporal } from "./connection.ts";
import type { Report, Ticket } from "./protocol.ts";
import { loadSdk } from "./sdk.ts";

const NOT_FOUND = 5;
/** For a worker to save and hand in its edits. */
const STOP_MS = 45_000;

/** Empty when it was cancelled, or when Temporal knows no such workflow. */
export interface Ending {
  ticket?: Ticket;
  /** Why no worker could finish it. */
  lost?: string;
}

export interface Following {
  workflowId: string;
  /** Asks the workflow to stop. It is still followed to its end, for a while. */
  signal: AbortSignal;
  /** `place` is the report's place in the history. */
  onReport(report: Report, place: number): void;
}

export async function follow(temporal: Temporal, { workflowId, signal, onReport }: Following): Promise<Ending> {
  const { connection, client, namespace } = temporal;
  const handle = client.workflow.getHandle(workflowId);
  const giveUp = new AbortController();
  const ask = <Answer>(call: () => Promise<Answer>): Promise<Answer> => connection.withAbortSignal(giveUp.signal, call);
  let deadline: NodeJS.Timeout | undefined;
  const cancel = (): void => {
    deadline = setTimeout(() => giveUp.abort(), STOP_MS);
    // It may have ended already.
    ask(() => handle.cancel()).catch(() => {});
  };
  if (signal.aborted) cancel();
  signal.addEventListener("abort", cancel);
  try {
    let nextPageToken: Uint8Array | undefined;
    do {
      const request = { namespace, execution: { workflowId }, waitNewEvent: true, nextPageToken };
      const page = await ask(() => connection.workflowService.getWorkflowExecutionHistory(request));
      for (const { eventId, workflowExecutionSignaledEventAttributes: signalled } of page.history?.events ?? []) {
        const data = signalled?.input.payloads[0]?.data;
        if (data) onReport(JSON.parse(Buffer.from(data).toString()), eventId.toNumber());
      }
      nextPageToken = page.nextPageToken;
    } while (nextPageToken?.length);
    return { ticket: (await ask(() => handle.result())) as Ticket };
  } catch (error) {
    if (error instanceof UsageError) throw error;
    if ((error as { code?: unknown }).code === NOT_FOUND) return {};
    if (!(error instanceof loadSdk().WorkflowFailedError)) throw outOfTouch(error);
    const cause = firstCause(error);
    return cause.name === "CancelledFailure" ? {} : { lost: cause.message };
  } finally {
    signal.removeEventListener("abort", cancel);
    clearTimeout(deadline);
  }
}

export function outOfTouch(error: unknown): UsageError {
  return new UsageError(
    `Temporal does not answer: ${messageOf(error)}.`,
    "Once it does, `slipway resume` picks up what the workers have finished.",
  );
}

function firstCause(error: Error): Error {
  return error.cause instanceof Error ? firstCause(error.cause) : error;
}
