// Temporal's SDK is an optional install, so the few parts of it that are used are typed here.
import { createRequire } from "node:module";
import { join } from "node:path";
import { requireOptional } from "../store/optional.ts";

interface HistoryEvent {
  eventId: { toNumber(): number };
  workflowExecutionSignaledEventAttributes?: { input: { payloads: Array<{ data: Uint8Array }> } } | null;
}

export interface Connection {
  workflowService: {
    describeNamespace(request: { namespace: string }): Promise<unknown>;
    getWorkflowExecutionHistory(request: {
      namespace: string;
      execution: { workflowId: string };
      waitNewEvent: boolean;
      nextPageToken?: Uint8Array;
    }): Promise<{ history?: { events?: HistoryEvent[] } | null; nextPageToken?: Uint8Array }>;
  };
  withAbortSignal<Result>(signal: AbortSignal, call: () => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

export interface Client {
  workflow: {
    start(type: string, options: { workflowId: string; taskQueue: string; args: unknown[] }): Promise<unknown>;
    getHandle(id: string): {
      signal(name: string, value: unknown): Promise<void>;
      cancel(): Promise<unknown>;
      result(): Promise<unknown>;
    };
  };
}

export interface Worker {
  /** Polls until `until` settles, then cancels its activities and waits for them. */
  runUntil(until: Promise<unknown>): Promise<unknown>;
}

export interface ActivityContext {
  info: { attempt: number };
  cancellationSignal: AbortSignal;
  heartbeat(): void;
}

export interface Sdk {
  /** The folder of `@temporalio/workflow`. */
  workflowPackage: string;
  /** A workflow's file and all that it imports, as one script. */
  bundle(workflowsPath: string): Promise<string>;
  Client: new (options: { connection: Connection; namespace: string }) => Client;
  WorkflowFailedError: new () => Error;
  Context: { current(): ActivityContext };
  NativeConnection: { connect(options: object): Promise<Connection> };
  Worker: { create(options: object): Promise<Worker> };
}

let loaded: Sdk | undefined;

/** The SDK's other packages come with the worker's, and must be of its very version. */
export function loadSdk(): Sdk {
  if (loaded) return loaded;
  const [folder] = requireOptional(["@temporalio/worker"]) as [string];
  const require = createRequire(join(folder, "package.json"));
  const { NativeConnection, Worker, Runtime, DefaultLogger, bundleWorkflowCode, makeTelemetryFilterString } = require(
    folder,
  );
  const { Client, WorkflowFailedError } = require("@temporalio/client");
  const logger = new DefaultLogger("ERROR");
  Runtime.install({
    logger,
    // Slipway saves its work before it stops.
    shutdownSignals: [],
    telemetryOptions: { logging: { filter: makeTelemetryFilterString({ core: "ERROR", other: "ERROR" }) } },
  });
  const workflowPackage = join(require.resolve("@temporalio/workflow"), "..", "..");
  const webpackConfigHook = (webpack: { resolve: { modules: string[] } }): object => {
    webpack.resolve.modules.push(`${workflowPackage}/../..`);
    return webpack;
  };
  loaded = {
    workflowPackage,
    bundle: async (workflowsPath) => (await bundleWorkflowCode({ workflowsPath, logger, webpackConfigHook })).code,
    Context: require("@temporalio/activity").Context,
    ...{ Client, WorkflowFailedError, NativeConnection, Worker },
  };
  return loaded;
}
