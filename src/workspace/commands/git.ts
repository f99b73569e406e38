import { afterOptions } from "./parse.ts";

const GLOBAL_OPTIONS = ["-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"];

const WRITERS = new Set(
  `add am bisect checkout cherry-pick commit fetch filter-branch gc merge mv prune pull push read-tree rebase repack
  replace reset restore revert rm send-pack sparse-checkout stage switch update-index update-ref`.split(/\s+/),
);

const has = (args: string[], pattern: RegExp): boolean => args.some((arg) => pattern.test(arg));
const operands = (args: string[]): string[] => args.filter((arg) => !arg.startsWith("-"));
const LISTING = /^(-l|--list|--(no-)?(contains|merged)|--points-at|--sort|--format)$/;

/** These also have forms that only read. */
const WRITES_WHEN = new Map<string, (args: string[]) => boolean>([
  ["stash", (args) => !["list", "show"].includes(args[0] ?? "")],
  ["worktree", (args) => args[0] !== "list"],
  ["branch", (args) => operands(args).length > 0 && !has(args, LISTING)],
  ["tag", (args) => operands(args).length > 0 && !has(args, LISTING)],
  ["remote", (args) => !["show", "get-url", undefined].includes(operands(args)[0])],
  ["submodule", (args) => !["status", "summary", "foreach", undefined].includes(operands(args)[0])],
  ["notes", (args) => !["list", "show", undefined].includes(operands(args)[0])],
  ["reflog", (args) => ["expire", "delete", "drop"].includes(args[0] ?? "")],
  ["symbolic-ref", (args) => operands(args).length > 1 || has(args, /^(-d|--delete)$/)],
  [
    "config",
    (args) => !has(args, /^(--get.*|get|-l|--list|list)$/) && (operands(args).length > 1 || has(args, /^--unset/)),
  ],
  ["apply", (args) => has(args, /^(--index|--cached|--3way|-3)$/)],
]);

export function withoutGitOptions(args: string[]): string[] {
  return afterOptions(args, GLOBAL_OPTIONS);
}

export function refuseGit(args: string[]): string | undefined {
  const [verb = "", ...rest] = withoutGitOptions(args);
  if (!WRITERS.has(verb) && !WRITES_WHEN.get(verb)?.(rest)) return undefined;
  return [
    `\`git ${verb}\` is refused: git is read-only here, and the engine commits your files when you finish.`,
    "To restore a file, run `git show HEAD:path > path`. To move or delete one, use plain `mv` or `rm`.",
    "To resolve a conflict, edit the file. `git status`, `diff`, `log` and `show` work.",
  ].join(" ");
}
