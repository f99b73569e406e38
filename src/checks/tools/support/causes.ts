// Why a check could not give an answer, each with the way to mend it.
import type { Check } from "../../../core/evidence.ts";
import { quote } from "../../../core/shell.ts";
import type { ExecResult } from "../../../workspace/types.ts";
import { toolOf } from "../index.ts";
import type { Call } from "./calls.ts";

const MISSING = [
  /^(?:\S*sh|env|\S*\/env): (?:line \d+: |\d+: )?(?:exec: )?['‘]?([^\s:'’]+)['’]?: (?:(?:command )?not found|No such file or directory)$/m,
  /^\S*python[\d.]*: No module named (\S+)/m,
  /^pyenv: (\S+): command not found/m,
  /Command "([^"\n]{1,200})" not found/,
  /Missing script: "?([\w:-]+)/,
  /npx canceled due to missing packages[^[\n]{0,99}\["([^"\n]{1,200})"/,
  /^error: (?:no such command:|Failed to spawn:) `([^`\n]+)`/m,
  /^error: '([^'\n]+)' is not installed for the toolchain/m,
];
const NO_BROWSER =
  /Executable doesn't exist at|executable doesn't exist at|distribution '[\w-]+' is not found|Host system is missing dependencies to run browsers/;
const WATCHING = /watch(?:ing)? (?:mode|usage|for)|waiting for (?:file )?changes/i;
const inConfig = (check: Check) => `the command of the check "${check.name}" in .slipway/config.toml`;

export function watchCause(check: Check, calls: Call[]): string | undefined {
  for (const call of calls) {
    const tool = toolOf(call);
    const isWatch = (arg: string, at: number) =>
      (tool?.watch ?? []).includes(arg.replace(/=true$/, "")) &&
      call.args[at + 1] !== "false" &&
      (at === 0 || arg.startsWith("-"));
    const turnedOff = call.args.some((arg) => /^--(?:watch(?:All)?=false|no-watch|run)$/.test(arg));
    if (turnedOff || !call.args.some(isWatch)) continue;
    const launcher = call.program === "node" ? [] : ["npx"];
    const once = quote(...launcher, call.program, ...call.args.filter((arg, at) => !isWatch(arg, at)));
    return `\`${check.command}\` runs in watch mode, so it never ends. Set ${inConfig(check)} to \`${once}\`.`;
  }
  return undefined;
}

export function timeoutCause(check: Check, seconds: number, output: string): string {
  const ended = `\`${check.command}\` did not end within ${seconds} s.`;
  return WATCHING.test(output)
    ? `${ended} It seems to be in watch mode. Set ${inConfig(check)} to one that runs once, without its watcher.`
    : `${ended} Mend what hangs, or give the check a longer timeout in .slipway/config.toml.`;
}

export function missingCause(
  check: Check,
  calls: Call[],
  { exitCode }: ExecResult,
  output: string,
): string | undefined {
  const name = MISSING.map((pattern) => pattern.exec(output)?.[1]).find(Boolean);
  if (!name && exitCode !== 127) return undefined;
  // After `|| true`, only the words tell; but a command that passed may have been talking of something else.
  if (exitCode === 0 && !calls.some((call) => call.program === name)) return undefined;
  const what = name ? `\`${name}\`` : `A program that \`${check.command}\` needs`;
  return `${what} was not found. Install it, add it to the project's dependencies, or change ${inConfig(check)}.`;
}

export function browserCause(text: string): string | undefined {
  if (!NO_BROWSER.test(text)) return undefined;
  return "No browser was found. Run `npx playwright install --with-deps`, or point the project's Playwright config at an installed Chrome or Chromium.";
}

export function refusalCause({ refusedHosts }: ExecResult): string | undefined {
  if (refusedHosts.length === 0) return undefined;
  const commands = refusedHosts.map((host) => `\`slipway allow ${quote(host)}\``);
  return `The sandbox refused ${refusedHosts.join(", ")}. If the check needs that, run ${commands.join(" and ")}.`;
}

export const noTestsCause = (check: Check, skipped: number): string =>
  `\`${check.command}\` ran zero tests${skipped > 0 ? ` (${skipped} skipped)` : ""}. Add a test that it finds, or change ${inConfig(check)}.`;

export const noReportCause = (check: Check, problem: string): string =>
  `\`${check.command}\` ended, but ${problem}. Look for something that exits early or skips the tool, or change ${inConfig(check)}.`;
