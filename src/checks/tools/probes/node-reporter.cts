// A reporter for `node --test`, whose own formats do not give each test's file. One JSON object a line.
import type { TestEvent } from "node:test/reporters";

type Failure = Error & { failureType?: string };

module.exports = async function* report(events: AsyncIterable<TestEvent>) {
  for await (const { type, data } of events) {
    if (!["test:start", "test:pass", "test:fail", "test:stderr"].includes(type)) continue;
    const { details, ...rest } = data as { details?: { type?: string; error?: Failure } };
    const cause = details?.error?.cause ?? details?.error;
    const { stack, message = String(cause) } = Object(cause) as Partial<Error>;
    const error = cause === undefined ? undefined : stack?.includes(message) ? stack : `${message}\n${stack ?? ""}`;
    const suite = details?.type === "suite";
    yield `${JSON.stringify({ ...rest, type, suite, error, failureType: details?.error?.failureType })}\n`;
  }
  yield '{"type":"end"}\n';
};
