import type { Check, CheckKind } from "../../core/evidence.ts";
import type { Settings } from "./schema.ts";

// In order: "test:e2e" is not a unit test, and "tsc --noEmit" is not a build.
const KIND_WORDS: Array<[CheckKind, RegExp]> = [
  ["e2e", /\b(e2e|end to end|playwright|cypress)\b/],
  ["types", /\b(types?|typecheck|typing|noemit|mypy|pyright|cargo check)\b/],
  ["lint", /\b(\w*lint(ing|er)?|format|fmt|style|biome|ruff|prettier|flake8|black|clippy|rubocop|vet)\b/],
  ["unit", /\b(tests?|unit|specs?|vitest|jest|mocha|pytest|unittest|rspec|phpunit)\b/],
  ["build", /\b(build|compile|bundle|tsc)\b/],
];

/** A check that says nothing of itself is a `build`: it is judged by its exit code, and is not taken for a test suite. */
function inferKind(name: string, command: string): CheckKind {
  const kindOf = (text: string): CheckKind | undefined => {
    const words = text.toLowerCase().replace(/[-_:]/g, " ");
    return KIND_WORDS.find(([, pattern]) => pattern.test(words))?.[0];
  };
  return kindOf(name) ?? kindOf(command) ?? "build";
}

export function toChecks(written: NonNullable<Settings["checks"]>): Check[] {
  const entries = Array.isArray(written)
    ? written
    : Object.entries(written).map(([name, value]) =>
        typeof value === "string" ? { name, command: value } : { name, ...value },
      );
  return entries.map(({ timeout_seconds, ...check }) => ({
    ...check,
    kind: check.kind ?? inferKind(check.name, check.command),
    ...(timeout_seconds && { timeoutSeconds: timeout_seconds }),
  }));
}
