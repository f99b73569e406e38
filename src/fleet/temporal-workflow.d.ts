declare module "@temporalio/workflow" {
  export const ActivityCancellationType: { WAIT_CANCELLATION_COMPLETED: string };
  export function proxyActivities<Activities>(options: object): Activities;
  export function setDefaultSignalHandler(handler: () => void): void;
}
