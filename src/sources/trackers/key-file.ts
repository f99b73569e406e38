// A run keeps the path of its `--env-file`, since `close`, `discard` and `sync` have things to tell Linear too.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Journal } from "../../store/journal.ts";

const NOTE = "tracker-key-file";

/** At the start of a sitting. One that has the key in its environment needs the file no more. */
export function noteKeyFile({ dir, state }: Journal, envFile: string | undefined): void {
  if (state.source.tracker?.kind !== "linear") return;
  if (envFile) writeFileSync(join(dir, NOTE), resolve(envFile));
  else if (process.env.LINEAR_API_KEY) rmSync(join(dir, NOTE), { force: true });
}

export function keyFileOf({ dir }: Journal): string | undefined {
  const note = join(dir, NOTE);
  const file = existsSync(note) ? readFileSync(note, "utf8") : undefined;
  return file && existsSync(file) ? file : undefined;
}
