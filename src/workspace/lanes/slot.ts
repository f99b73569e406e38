import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { namesIn } from "../../store/files.ts";
import { type Lock, takeLock } from "../../store/lock.ts";

export type Purpose = "develop" | "check" | "qa" | "read";
/** `relock` lanes regenerate lockfiles. */
export type Pool = Purpose | "relock";

/** The task whose edits are in a lane. */
export interface Work {
  ref: string;
  base: string;
  /** The tree of the files when they were last saved. */
  tree: string;
  /** Values that this lane found in `ref` or gave it. The last is the commit of `tree`, or empty for no ref. */
  known: string[];
}

export interface Installed {
  /** A hash of all that set-up depends on. */
  key: string;
  /** What it made: packages, and other things such as built files. */
  dependencies: Made;
  outputs: Made;
}

export interface Made {
  paths: string[];
  fingerprint: string;
}

export interface LaneState {
  /** The worktree's folder in the repository's git folder. */
  gitDir?: string;
  installed?: Installed;
  copied?: string[];
  work?: Work;
  /** While true, the files may hold edits that `work.ref` lacks. */
  held?: boolean;
  usedAt?: number;
}

/** A claimed lane's folders and record. */
export class Slot {
  readonly name: string;
  readonly dir: string;
  readonly tmp: string;
  /** The engine's own files about the lane, which no command in it can write. */
  readonly records: string;
  readonly lock: Lock;
  state: LaneState;

  /** Undefined when the lane is in use. */
  static claim(home: string, name: string): Slot | undefined {
    const lock = takeLock(join(home, "locks", name));
    return lock && new Slot(home, name, lock);
  }

  private constructor(home: string, name: string, lock: Lock) {
    this.name = name;
    this.dir = join(home, "lanes", name);
    this.tmp = join(home, "tmp", name);
    this.records = join(home, "records", name);
    this.lock = lock;
    this.state = readState(home, name);
    // Git shares the lane's lock, so any lock of its own is now a leftover.
    for (const file of namesIn(this.records)) if (file.endsWith(".lock")) rmSync(join(this.records, file));
  }

  update(change: Partial<LaneState>): void {
    this.state = { ...this.state, ...change, usedAt: Date.now() };
    mkdirSync(this.records, { recursive: true });
    writeFileAtomic.sync(join(this.records, "state.json"), JSON.stringify(this.state), { fsync: false });
  }

  /** What set-up made. */
  get made(): string[] {
    const { installed } = this.state;
    return installed ? [...installed.dependencies.paths, ...installed.outputs.paths] : [];
  }
}

export function readState(home: string, name: string): LaneState {
  const file = join(home, "records", name, "state.json");
  // A power cut can leave the file empty.
  return JSON.parse((existsSync(file) && readFileSync(file, "utf8")) || "{}");
}

export function laneNames(home: string): string[] {
  return namesIn(join(home, "records")).filter((name) => /^[a-z]+-\d+$/.test(name));
}
