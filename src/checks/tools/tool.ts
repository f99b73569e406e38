import type { CheckKind, Diagnostic, TestResult } from "../../core/evidence.ts";
import type { Paths } from "./support/paths.ts";

/** What one run of a tool reported. */
export interface Reading {
  errors?: Diagnostic[];
  /** Shown only when they are all that can explain a failure, as with `--max-warnings`. */
  warnings?: Diagnostic[];
  tests?: TestResult[];
  /** The runner stopped before its last test. */
  endedEarly?: boolean;
}

/** How to steer a Node program from inside its own process. Plain data, since it crosses into the sandbox. */
export interface Probe {
  /** A pattern for the real path of the program's entry file. Node's own test runner has none. */
  entry?: string;
  /** For a program that is not Node's: the name under which a Node program is put ahead of it on PATH. */
  standsInFor?: string;
  /** One of our reporters, for a program that has no flag to load it. */
  loads?: string;
  /** A pattern for its arguments, joined by spaces. */
  when?: string;
  /** Here and in `env`, `{report}` stands for the report file and `{probes}` for the folder of our reporters. */
  add: string[];
  env?: Record<string, string>;
  drop?: string[];
  dropWithValue?: string[];
  /** Its machine format goes to standard output. */
  captures?: boolean;
  /** It takes test files as filters, written in this way. */
  filter?: "path" | "pattern";
}

/** How to steer a program that the check's command names itself. */
export interface Rewrite {
  args: string[];
  /** The stream that carries its machine format, if it cannot write to a file. */
  capture?: "stdout" | "stderr" | "both";
}

export interface Tool {
  name: string;
  kind: CheckKind;
  /** `program` is a bare name, with launchers such as `npx` and `uv run` taken off. A format has none. */
  matches?(program: string, args: string[]): boolean;
  /** Arguments that keep it running for ever. */
  watch?: string[];
  probe?: Probe;
  /** `only` holds test files, relative to the tool's folder. */
  rewrite?(args: string[], report: string, only: string[]): Rewrite;
  /** Reaches the tool behind a command that cannot be rewritten, such as `make test`. */
  env?(report: string): Record<string, string>;
  versionArgs?: string[];
  /** Throws when the report makes no sense. `stderr` is the end of the whole check's. */
  read(report: string, paths: Paths, stderr: string): Reading;
  /** The arguments that run one test. `file` is relative to the tool's folder; no `name` means the whole file. */
  reproduce?(args: string[], file: string, name: string | undefined): string[];
}

/** Joins a test's suites and its own title. */
export const NAME_SEPARATOR = " > ";

/** The name of the failed result that stands for a file that did not load, compile or finish. */
export const WHOLE_FILE = "(whole file)";
