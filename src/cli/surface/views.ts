import { type Command, InvalidArgumentError } from "commander";
import { lazily, withCommon } from "./flags.ts";

export function addViews(program: Command): void {
  withCommon(program.command("dashboard").description("watch, judge and steer runs in your browser"))
    .option("--scan <dir>", "show every project under this folder")
    .option("--port <n>", "the port, on loopback (default: 4750 if it is free)", portNumber)
    .option("--no-open", "only print the link")
    .option("--env-file <file>", "model keys for runs that are resumed from the page")
    .option("--no-sandbox", "resume and close with no sandbox; only for a throwaway container")
    .action(lazily(async () => (await import("../commands/dashboard.ts")).dashboard));
}

function portNumber(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("It must be from 0 to 65535.");
  return Number(text);
}
