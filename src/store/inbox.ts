// How another process reaches a run that is under way, since the journal has one writer.
import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Instruction } from "../core/instructions.ts";
import { namesIn } from "./files.ts";

export type Message = Instruction | { kind: "stop" };

export function post(runDir: string, message: Message): void {
  const inbox = join(runDir, "inbox");
  const path = join(inbox, `${Date.now()}-${randomUUID()}`);
  mkdirSync(inbox, { recursive: true });
  writeFileSync(path, JSON.stringify(message));
  renameSync(path, `${path}.json`);
}

/** Oldest first. A message is removed only once it has been handled. */
export function drain(runDir: string, handle: (message: Message) => void): void {
  const inbox = join(runDir, "inbox");
  const names = namesIn(inbox).filter((name) => name.endsWith(".json"));
  for (const name of names.sort()) {
    handle(JSON.parse(readFileSync(join(inbox, name), "utf8")));
    rmSync(join(inbox, name));
  }
}
