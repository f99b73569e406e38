// Loaded into AVA's own process, where it copies the run's events to a file, one JSON object a line. AVA takes no
// reporter, and its TAP names no files: it puts a prefix on each title that depends on which other files run.
const fs = require("node:fs") as typeof import("node:fs");
const path = require("node:path") as typeof import("node:path");
const url = require("node:url") as typeof import("node:url");

interface Detail {
  label: string;
  formatted: string;
}

interface Event {
  type: string;
  err?: {
    message?: string;
    stack?: string;
    formattedError?: string;
    formattedDetails?: Detail[];
    /** The name of `formattedDetails` before AVA 6. */
    values?: Detail[];
  };
}

const report = process.env.SLIPWAY_AVA_REPORT ?? "";
const home = path.dirname(fs.realpathSync(process.argv[1] ?? "")).replace(/\/entrypoints$/, "");

function textOf({ message, stack, formattedError, values = [], formattedDetails = values }: NonNullable<Event["err"]>) {
  const details = formattedDetails.map(({ label, formatted }) => `${label}\n${formatted}`);
  const frames = stack?.split("\n").filter((line) => /^\s+at /.test(line)) ?? [];
  return [message, formattedError, ...details, ...frames].filter(Boolean).join("\n");
}

// AVA loads this module too, before it can run anything.
void import(url.pathToFileURL(path.join(home, "lib/run-status.js")).href).then(({ default: { prototype } }) => {
  const { emitStateChange } = prototype;
  prototype.emitStateChange = function (event: Event) {
    const { type, err, testFile, title, skip, todo, knownFailing } = event as Event & Record<string, unknown>;
    const line = { type, file: testFile, title, skipped: skip || todo, knownFailing, error: err && textOf(err) };
    fs.appendFileSync(report, `${JSON.stringify(line)}\n`);
    return emitStateChange.call(this, event);
  };
  fs.appendFileSync(report, "");
});
