#!/usr/bin/env node
import { CommanderError } from "commander";
import { UsageError } from "../core/errors.ts";
import { EXIT } from "../core/exit.ts";
import { printJson, tell } from "./output.ts";
import { createProgram } from "./program.ts";

// A closed pipe or terminal must not end a run before it has saved its work.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

try {
  const program = createProgram();
  if (process.argv.length > 2) await program.parseAsync();
  else await (await import("./commands/welcome.ts")).welcome(program);
} catch (error) {
  process.exitCode = report(error);
}

function report(error: unknown): number {
  if (/^(ENOSPC|EDQUOT|EFBIG|EROFS|EACCES)$/.test((error as NodeJS.ErrnoException)?.code ?? "")) {
    return report(
      new UsageError((error as Error).message, "Nothing is lost. Mend that, then run the same command again."),
    );
  }
  if (error instanceof CommanderError && error.exitCode === 0) return EXIT.ok;
  const isUsage = error instanceof UsageError || error instanceof CommanderError;
  const message = error instanceof Error ? error.message : String(error);
  const hint = error instanceof UsageError ? error.hint : undefined;
  if (process.argv.includes("--json")) printJson({ status: "failed", reasons: [message], hint });
  if (error instanceof UsageError) tell([`slipway: ${message}`, hint ?? []].flat().join("\n"));
  else if (!isUsage) {
    tell(`slipway: ${(error as Error).stack ?? message}`);
    tell(
      "This is a fault in Slipway. A run's work is kept on its branch and in .slipway/runs; `slipway resume` goes on.",
    );
  }
  return isUsage ? EXIT.usage : EXIT.failed;
}
