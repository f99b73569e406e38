// The library on real git, lanes, sandbox and checks, with a provider that answers at once.
// It is plain JavaScript, because a TypeScript loader would count in its memory.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { Orchestrator } from "../../dist/index.js";

/** Tasks take turns on this many files, so that the repository is the same size whatever their number. */
const FILES = 100;

const tasks = Number(process.argv[2]);
const top = mkdtempSync(join(tmpdir(), "slipway-bench-"));
const root = join(top, "project");
Object.assign(process.env, { XDG_STATE_HOME: join(top, "state"), XDG_CONFIG_HOME: join(top, "config") });
mkdirSync(join(root, ".slipway"), { recursive: true });
writeFileSync(join(root, ".slipway/config.toml"), '[checks]\ntest = "test -f index.js"\n');
writeFileSync(join(root, "index.js"), "export default 1;\n");
await execa(
  "sh",
  ["-c", "git init -q && git add -A && git -c user.name=Bench -c user.email=bench@example.com commit -qm Start"],
  { cwd: root },
);
const heading = (index) =>
  `### [ ] t${index}${index >= FILES ? ` [depends: t${index - FILES}]` : ""}\n\nWrite page ${index}.\n`;
writeFileSync(join(top, "plan.md"), Array.from({ length: tasks }, (_, index) => heading(index)).join("\n"));

const provider = {
  async run({ role, task = "", cwd, prompt }) {
    if (role === "developer") writeFileSync(join(cwd, `page-${Number(task.slice(1)) % FILES}.md`), `${task}\n`);
    const criteria = [...prompt.matchAll(/^- (t\d+#1): /gm)].map(([, id]) => ({
      id,
      result: "pass",
      evidence: "Read it.",
    }));
    const output = role === "developer" ? { outcome: "done", summary: "Done." } : { criteria, findings: [] };
    return { output, costUsd: 0, turns: 1 };
  },
};
const started = performance.now();
const { status, reasons } = await new Orchestrator({ root, provider }).build({ spec: join(top, "plan.md") });
if (status !== "approved") throw new Error(`The run was ${status}: ${reasons.join(" ")}`);
const ms = performance.now() - started;
console.log(JSON.stringify({ ms, megabytes: Math.round(process.resourceUsage().maxRSS / 1024) }));
rmSync(top, { recursive: true, force: true });
