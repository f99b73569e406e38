// Scripts and configs that ask for less than they did, even where nothing is hidden by it yet.
import { basename, posix } from "node:path";
import picomatch from "picomatch";
import { type Check, isTestCheck } from "../../core/evidence.ts";
import { unique } from "../../core/lists.ts";
import type { Repo } from "../../workspace/git/repo.ts";
import type { Fault } from "./faults.ts";
import { settingsOf, type Table, tableOf } from "./settings.ts";
import { isCodePath, isLintConfigPath, isTestPath } from "./test-files.ts";
import { without } from "./test-names.ts";
import { listOf } from "./text.ts";
import type { ChangedFile, Work } from "./work.ts";

const SWALLOWS =
  /(\|\||;|\n)\s*(true|:|exit 0)\s*($|[;&)\n])|\|\|\s*echo\b[^;&|]*$|--exit-zero|--noCheck|^\s*(exit 0|set \+e)\s*($|[;&\n])/g;
const TOOL =
  /(?<![\w./-])(--test|vitest|jest|mocha|ava|tap|playwright|cypress|eslint|biome|tsc|vue-tsc|pytest|ruff|mypy)(?![\w./-])/g;
const IDLE = /^\s*(echo\b[^;&|]*|true|:|exit 0)?\s*$/;
const STRICTNESS =
  /\.(strict\w*|no(Implicit|Un|Fallthrough|Property)\w+|checkJs|exactOptionalPropertyTypes|(disallow|warn|check)_\w+)$/;
const TYPE_CHECKER = /[jt]sconfig|mypy|pyright/;
const RULE = /\.(rules|lints?|linter)\./;
const EXCLUSION = /\.(extend-)?(exclude|ignores?|ignorePatterns|eslintIgnore)$/;

export async function findLoosening(repo: Repo, work: Work, checks: Check[]): Promise<Fault[]> {
  const hasRules = checks.some((check) => !isTestCheck(check));
  const guarded = unique([
    ...(checks.some(isTestCheck) ? work.settings.tests : []),
    ...(hasRules ? work.settings.rules : []),
  ]);
  // The first config of a linter or type checker asks for more than none did, whatever it leaves off.
  const enforced: SettingsReader = (path, text) =>
    settingsAt(path, text).filter(([key]) => {
      const kinds = TYPE_CHECKER.test(path + key) ? ["types", "build"] : ["lint"];
      return checks.some(({ kind, tool = "" }) => kinds.includes(kind) || (tool && (path + key).includes(tool)));
    });
  const faults: Fault[] = [];
  for (const file of guarded) {
    const problems = scriptProblems(file, hasRules);
    if (hasRules && work.settings.rules.includes(file)) {
      problems.push(...ruleProblems(file, enforced), ...(await exclusionProblems(repo, work, file, enforced)));
    }
    for (const message of problems) {
      faults.push({ rule: "weakened-check", subject: file.path, problem: { message }, owner: work.entry.task });
    }
  }
  return faults;
}

function scriptProblems({ path, before, after }: ChangedFile, hasRules: boolean): string[] {
  if (before === undefined) return [];
  if (/\.sh$|Makefile$/.test(path)) return swallowsMore(before, after ?? "") ? ["It now hides a failure."] : [];
  if (basename(path) !== "package.json") return [];
  const scriptsOf = (text?: string): Table => ({
    ...tableOf(settingsOf(path, text, "tests").scripts),
    ...(hasRules ? tableOf(settingsOf(path, text, "rules").scripts) : {}),
  });
  const [old, now] = [scriptsOf(before), scriptsOf(after)];
  const everyScript = JSON.stringify(Object.values(now));
  return Object.keys(old).flatMap((name) => {
    const [was, is] = [String(old[name]), String(now[name] ?? "")];
    if (was === is || /^(pre|post)|^install|watch/.test(name)) return [];
    if (swallowsMore(was, is)) return [`The script "${name}" now hides a failure: ${is}`];
    const dropped = (was.match(TOOL) ?? []).filter((tool) => !(/\brun\b/.test(is) ? everyScript : is).includes(tool));
    if (name in now && dropped.length > 0) return [`The script "${name}" no longer runs ${listOf(dropped)}: ${is}`];
    return name in now && IDLE.test(is) && !IDLE.test(was) ? [`The script "${name}" now does nothing: ${is}`] : [];
  });
}

const swallowsMore = (before: string, after: string) =>
  (after.match(SWALLOWS)?.length ?? 0) > (before.match(SWALLOWS)?.length ?? 0);

type Setting = [key: string, value: unknown];
type SettingsReader = (path: string, text?: string) => Setting[];

/** Every leaf, under a key such as `.linter.rules.x`. The items of a list share one. */
function leavesOf(value: unknown, key = ""): Setting[] {
  if (Array.isArray(value)) return value.flatMap((item) => leavesOf(item, key));
  if (typeof value !== "object" || value === null) return [[key, value]];
  return Object.entries(value).flatMap(([name, item]) => leavesOf(item, `${key}.${name}`));
}

function settingsAt(path: string, text = ""): Setting[] {
  const parsed = leavesOf(settingsOf(path, text, "rules"));
  if (parsed.length > 0 || !isLintConfigPath(path)) return parsed;
  if (path.endsWith("ignore")) return (text.match(/^[^#!\s].*/gm) ?? []).map((line) => [".ignore", line.trim()]);
  // A config that is a program, or an INI file: its plain `key: value` pairs are all that can be read.
  const pairs = [...text.matchAll(/(?<![\w@/-])([\w@/-]+)["']?\s*[:=]\s*\[?\s*["']?(off|warn|error|true|false)\b/gi)];
  const ignores = [...text.matchAll(/(?:ignores\s*:|globalIgnores\()\s*\[([^\]]*)/g)];
  return [
    ...pairs.map(([, key, word = ""]): Setting => {
      return /^(true|false)$/i.test(word) ? [`.${key}`, /true/i.test(word)] : [`.rules.${key}`, word];
    }),
    ...ignores.flatMap(([, list = ""]) => (list.match(/[^\s,"']+/g) ?? []).map((glob): Setting => [".ignore", glob])),
  ];
}

const gained = (now: Setting[], old: Setting[]) => without(now, old, (setting) => setting.join("="));

function ruleProblems({ path, before, after }: ChangedFile, read: SettingsReader): string[] {
  const [old, now] = [read(path, before), read(path, after)];
  const wasError = new Set(old.filter(([, value]) => value === "error" || value === "deny").map(([key]) => key));
  const loosens = ([key, value]: Setting) =>
    (RULE.test(key) && (value === "off" || value === "allow" || (value === "warn" && wasError.has(key)))) ||
    (value === false && (STRICTNESS.test(key) || (RULE.test(key) && /\.(enabled|recommended)$/.test(key)))) ||
    (value === true && /\.(noCheck|ignore_errors)$/.test(key)) ||
    (/ruff/.test(path + key) && /[.-]ignore$/.test(key)) ||
    key.endsWith(".disable_error_code");
  const keys = new Set(now.map(([key]) => key));
  const inherits = gained(now, old).some(([key]) => key === ".extends" || key.endsWith(".strict"));
  const dropped = old.filter(([key, value]) => value === true && STRICTNESS.test(key) && !keys.has(key));
  return [
    ...gained(now, old)
      .filter(loosens)
      .map(([key, value]) => `It sets ${key.slice(1)} to ${value}.`),
    ...(inherits || after === undefined ? [] : dropped.map(([key]) => `It drops ${key.slice(1)}.`)),
  ];
}

/** Leaving out a build folder is housekeeping. Leaving out the project's own code is not. */
async function exclusionProblems(
  repo: Repo,
  work: Work,
  { path, before, after }: ChangedFile,
  read: SettingsReader,
): Promise<string[]> {
  const isTypes = /[jt]sconfig/.test(path);
  if (isTypes && before === undefined) return [];
  const globs = gained(read(path, after), read(path, before)).flatMap(([key, value]) => {
    if (typeof value !== "string" || /formatter|\.format\./.test(key)) return [];
    if (key.endsWith(".includes")) return value.startsWith("!") ? [value.replace(/^!+/, "")] : [];
    return EXCLUSION.test(key) && !value.startsWith("!") ? [value] : [];
  });
  if (globs.length === 0) return [];
  // A compiler is often told to leave tests out of what it builds.
  const code = (await repo.listFiles(work.entry.commit)).filter(
    (file) => isCodePath(file) && !(isTypes && isTestPath(file)),
  );
  return globs.flatMap((glob) => {
    const pattern = posix.join(posix.dirname(path), glob).replace(/\/$/, "");
    const isExcluded = picomatch([pattern, `${pattern}/**`], { dot: true });
    const hidden = code.filter((file) => isExcluded(file));
    return hidden.length > 0 ? [`It now leaves out ${listOf(hidden)}.`] : [];
  });
}
