// The parts of a project's files that say how its checks run.
import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse as parseJson } from "jsonc-parser";
import { parse as parseToml, stringify as stringifyToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import { type Check, isTestCheck } from "../../core/evidence.ts";
import { isLintConfigPath, isRunnerPath } from "./test-files.ts";

/** `tests` is how tests run. `rules` is how lint, types and the build run. */
export type Scope = "tests" | "rules";
export type Table = Record<string, unknown>;

/** For each file that mixes such settings with others: the keys that count, in each of its tables. */
const SECTIONS: Record<string, Record<Scope, Record<string, RegExp>>> = {
  "package.json": {
    tests: {
      "": /^(jest|mocha|ava|tap|nyc|c8|babel)$/,
      scripts: /^(pre|post)?(test|unit|e2e|spec|coverage|install|prepare)($|[:_-])/,
    },
    rules: {
      "": /^eslint(Config|Ignore)$/,
      scripts: /^(pre|post)?(lint|eslint|biome|type-?check|types?|tsc|check|build|compile)($|[:_-])/,
    },
  },
  "pyproject.toml": { tests: { tool: /^(pytest|coverage)$/ }, rules: { tool: /^(ruff|mypy|pyright)$/ } },
  "Cargo.toml": { tests: { "": /^test$/ }, rules: { "": /^lints$/, workspace: /^lints$/ } },
};

export const tableOf = (value: unknown): Table => (typeof value === "object" && value !== null ? (value as Table) : {});

/** Empty when it is not JSON, TOML or YAML, or is broken: the tool that reads it will say so. */
export function parseSettings(path: string, text = ""): Table {
  try {
    if (path.endsWith(".toml")) return structuredClone(parseToml(text));
    if (/\.ya?ml$/.test(path)) return tableOf(parseYaml(text));
    return /(\.jsonc?|rc)$/.test(path) ? tableOf(parseJson(text)) : {};
  } catch {
    return {};
  }
}

/** Just the settings of this scope. A file that is nothing else gives all of its own. */
export function settingsOf(path: string, text: string | undefined, scope: Scope): Table {
  const whole = parseSettings(path, text);
  return SECTIONS[basename(path)] ? transplant(path, whole, {}, scope) : whole;
}

/** The text of `onto`, with the settings of this scope taken from `from`. Undefined when the file has only settings. */
export function withSettings(path: string, from: string, onto: string, scope: Scope): string | undefined {
  if (!SECTIONS[basename(path)]) return undefined;
  const mixed = transplant(path, parseSettings(path, from), parseSettings(path, onto), scope);
  return path.endsWith(".toml") ? stringifyToml(mixed) : `${JSON.stringify(mixed, null, 2)}\n`;
}

export interface Versions {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

export function changesSettings({ path, before, after }: Versions, scope: Scope, checks: Check[]): boolean {
  if (SECTIONS[basename(path)]) {
    return !isDeepStrictEqual(settingsOf(path, before, scope), settingsOf(path, after, scope));
  }
  if (scope === "rules" && isLintConfigPath(path)) return true;
  if (scope === "tests" && isRunnerPath(path)) return true;
  if (scope === "tests" && /(^|\/)vite\.config\.\w+$/.test(path)) return testBlockOf(before) !== testBlockOf(after);
  if (scope === "tests" && path.endsWith("_test.go")) return hasTestMain(after) && !hasTestMain(before);
  const commands = checks.filter((check) => isTestCheck(check) === (scope === "tests")).map(({ command }) => command);
  return commands.some((command) => runsFile(command, path));
}

/** Whether a command runs this file as a script, as opposed to being handed it as a source or a test. */
function runsFile(command: string, path: string): boolean {
  const words = command.split(/[\s;&|="']+/).map((word) => word.replace(/^\.\//, ""));
  if (/^(Makefile|justfile)$/.test(path)) return words.includes("make") || words.includes("just");
  return words.includes(path) && /\.sh$|^(scripts?|tools|bin|ci)\/|(^|\/)(run|setup|register)[^/]*$/.test(path);
}

const testBlockOf = (text = "") => /\btest\s*:[\s\S]*/.exec(text)?.[0];
const hasTestMain = (text = "") => /^func TestMain\(/m.test(text);

function transplant(path: string, from: Table, onto: Table, scope: Scope): Table {
  for (const [name, counts] of Object.entries(SECTIONS[basename(path)]?.[scope] ?? {})) {
    const source = name ? tableOf(from[name]) : from;
    const target = name ? tableOf(onto[name]) : onto;
    for (const key of Object.keys(target)) if (counts.test(key)) delete target[key];
    for (const key of Object.keys(source)) if (counts.test(key)) target[key] = source[key];
    if (name && Object.keys(target).length > 0) onto[name] = target;
  }
  return onto;
}
