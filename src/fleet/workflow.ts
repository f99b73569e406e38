// Runs inside Temporal's workflow sandbox, so it imports nothing else. One workflow is one step.
import { ActivityCancellationType, proxyActivities, setDefaultSignalHandler } from "@temporalio/workflow";
import type { Assignment, Ticket } from "./protocol.ts";

export function slipwayStep({ ticket, taskQueue, silenceSeconds }: Assignment): Promise<Ticket> {
  // Reports are signals so that the history keeps them. The coordinator reads them there.
  setDefaultSignalHandler(() => {});
  const { perform } = proxyActivities<{ perform(job: Ticket): Promise<Ticket> }>({
    taskQueue,
    // Sessions and checks have deadlines of their own.
    startToCloseTimeout: "7 days",
    heartbeatTimeout: silenceSeconds * 1000,
    // A step's own failure is a result. Only a lost worker, or one that cannot get or return its job, is retried.
    retry: { maximumAttempts: 5 },
    // A stopped step still hands in its edits.
    cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
  });
  return perform(ticket);
}
