// Builds each case with the user's own account, under one cap, and scores it with tests that no agent was shown.
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { confirm } from "@clack/prompts";
import { Argument, Command } from "commander";
import { execa } from "execa";
import { positiveNumber } from "../src/cli/surface/flags.ts";
import { EXIT } from "../src/core/exit.ts";
import type { RunSummary } from "../src/core/outcome.ts";
import { count, dollars } from "../src/core/text.ts";
import { caseNames, requestOf, score, stage, UNPRICED_TOKENS } from "./case.ts";

interface Flags {
  budget: number;
  yes?: boolean;
  model?: string;
  envFile?: string;
  cli: string;
}

interface Result extends Pick<RunSummary, "status" | "reasons" | "costUsd" | "unpricedTokens"> {
  name: string;
  seconds: number;
  passed: string[];
  failed: string[];
}

const program = new Command("npm run eval --")
  .description("Build a few small requests with your own account, and score them with hidden tests.")
  .addArgument(new Argument("[cases...]", "by default, all").choices(caseNames()))
  .option("--budget <usd>", "the cap for all cases together", positiveNumber, 6)
  .option("-y, --yes", "spend without asking")
  .option("--model <name>", "the model for every role")
  .option("--env-file <file>", "read model keys from this file", (file) => resolve(file))
  .option("--cli <file>", "the build to evaluate", fileURLToPath(new URL("../dist/cli/main.js", import.meta.url)))
  .exitOverride(({ exitCode }) => process.exit(exitCode && EXIT.usage))
  .parse();
const flags = program.opts<Flags>();
const keys = flags.envFile ? ["--env-file", flags.envFile] : [];

process.exitCode = await evaluate(program.args.length > 0 ? [...new Set(program.args)] : caseNames());

async function evaluate(names: string[]): Promise<number> {
  console.log(
    `This spends up to ${dollars(flags.budget)} from your own account, on ${count(names.length, "request")}.\n` +
      "Requests that are under way at the cap can pass it. A model with no known price is held to " +
      `${UNPRICED_TOKENS.toLocaleString("en")} tokens for each case.\n`,
  );
  const folder = mkdtempSync(join(tmpdir(), "slipway-eval-"));
  const doctor = [flags.cli, "doctor", "-C", folder, "--json", ...keys];
  if (!isReady((await execa(process.execPath, doctor, { reject: false, stderr: "inherit" })).stdout)) return EXIT.usage;
  if (!flags.yes && !(process.stdin.isTTY && (await confirm({ message: "Go on?", initialValue: false })) === true)) {
    console.log("Nothing was spent. --yes goes on without asking.");
    return EXIT.usage;
  }

  const results: Result[] = [];
  const spent = (): number => results.reduce((sum, { costUsd }) => sum + costUsd, 0);
  for (const [index, name] of names.entries()) {
    const share = (flags.budget - spent()) / (names.length - index);
    if (share < 0.01) break;
    const result = await attempt(name, join(folder, name), share);
    results.push(result);
    writeFileSync(join(folder, "results.json"), `${JSON.stringify(results, null, 2)}\n`);
    console.log(describe(result));
  }
  const solved = results.filter(({ status, failed }) => status === "approved" && failed.length === 0);
  const wrong = results.filter(({ status, failed }) => status === "approved" && failed.length > 0);
  if (results.length < names.length) console.log(`Left out at the cap: ${names.slice(results.length).join(", ")}.`);
  console.log(
    `\n${solved.length} of ${names.length} solved, ${wrong.length} wrongly approved, ${dollars(spent())} spent.`,
  );
  console.log(`The projects, their runs and results.json are in ${folder}`);
  return solved.length === names.length ? EXIT.ok : EXIT.failed;
}

/** Prints who pays, and whatever would stop a run. */
function isReady(report: string): boolean {
  const { ready = false, diagnoses = [] } = JSON.parse(report || "{}");
  for (const { name, status, detail } of diagnoses)
    if (name === "account" || status === "problem") console.log(`${name}: ${detail}`);
  return ready;
}

async function attempt(name: string, dir: string, budgetUsd: number): Promise<Result> {
  await stage(name, dir);
  const model = flags.model ? ["--model", flags.model] : [];
  const options = ["-C", dir, "--yes", "--json", "--quiet", "--budget", String(budgetUsd), ...model, ...keys];
  const build = await execa(process.execPath, [flags.cli, "build", ...options, "--", requestOf(name)], {
    reject: false,
    stdin: "ignore",
    stderr: "inherit",
  });
  const { status, reasons, costUsd, unpricedTokens } = JSON.parse(build.stdout || "{}");
  // With its spend unknown, the cap could not be kept over the cases that follow.
  if (costUsd === undefined || build.exitCode === EXIT.interrupted) {
    console.error(`The evaluation stopped at ${name}, in ${dir}.`);
    process.exit(build.exitCode || EXIT.failed);
  }
  const seconds = Math.round(build.durationMs / 1000);
  return { name, status, reasons, costUsd, unpricedTokens, seconds, ...(await score(name, flags.cli, dir)) };
}

function describe({ name, status, passed, failed, costUsd, unpricedTokens, seconds }: Result): string {
  const cost = dollars(costUsd) + (unpricedTokens ? ` and ${unpricedTokens} unpriced tokens` : "");
  return [
    `${name}: ${status}, ${passed.length} of ${passed.length + failed.length} hidden tests, ${cost}, ${seconds} s`,
    ...failed.map((test) => `  failed: ${test}`),
  ].join("\n");
}
