// A reporter for Mocha: its usual output, and one JSON object a line in a file. Mocha's own JSON reporter cannot
// write to a file before 9.1, and says nothing when a test file does not load.
const fs = require("node:fs") as typeof import("node:fs");
const path = require("node:path") as typeof import("node:path");
const modules = require("node:module") as typeof import("node:module");

interface Runnable {
  file?: string;
  parent?: Runnable;
  titlePath(): string[];
}

interface Runner extends NodeJS.EventEmitter {
  suite: { suites: Runnable[]; tests: Runnable[] };
}

const Mocha = modules.createRequire(fs.realpathSync(process.argv[1] ?? ""))("mocha");
const { only } = JSON.parse(fs.readFileSync(path.join(__dirname, "plan.json"), "utf8")) as { only: string[] };
// Tests often replace these.
const { appendFileSync } = fs;
const { stringify } = JSON;
const report = process.env.SLIPWAY_MOCHA_REPORT ?? "";
const write = (event: object) => appendFileSync(report, `${stringify(event)}\n`);

const { emit } = Mocha.Suite.prototype;
Mocha.Suite.prototype.emit = function (type: string, ...args: unknown[]) {
  if (type === "pre-require" || type === "post-require") write({ type, file: args[1] });
  return emit.call(this, type, ...args);
};

function Reporter(this: object, runner: Runner, options: object) {
  // Every file has loaded by now, so the hooks that any of them gave the root suite still run.
  const wanted = ({ file }: Runnable) => only.length === 0 || only.includes(file ?? "");
  runner.suite.suites = runner.suite.suites.filter(wanted);
  runner.suite.tests = runner.suite.tests.filter(wanted);
  for (const type of ["pass", "fail", "pending"]) {
    runner.on(type, (test: Runnable, { message = "", stack = "" }: Partial<Error> = {}) => {
      const error = String(stack).includes(message) ? stack : `${message}\n${stack}`;
      write({ type, titles: test.titlePath(), file: test.file ?? test.parent?.file, error });
    });
  }
  runner.once("end", () => write({ type: "end" }));
  Object.assign(this, new Mocha.reporters.Dot(runner, options));
}

module.exports = Reporter;
