import { homedir } from "node:os";
import type { Command, Option } from "commander";
import { UsageError } from "../../core/errors.ts";
import { listRuns, pickRun, projectRoot } from "../../store/runs.ts";
import { say } from "../output.ts";
import type { SHELLS } from "../surface/completion.ts";

/** Each asks Slipway for the candidates, and completes file names when there are none. */
const SCRIPTS: Record<(typeof SHELLS)[number], string> = {
  bash: `_slipway() {
  local word
  COMPREPLY=()
  while IFS= read -r word; do
    COMPREPLY+=("$(printf %q "$word")")
  done < <(slipway __complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _slipway slipway`,
  zsh: `_slipway() {
  local -a found
  found=(\${(f)"$(slipway __complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _slipway slipway`,
  fish: `function __slipway_complete
  set -l current (commandline -ct)
  set -l found (slipway __complete -- (commandline -opc)[2..-1] "$current" 2>/dev/null)
  if set -q found[1]
    printf '%s\\n' $found
  else
    __fish_complete_path "$current"
  end
end
complete -c slipway -f -a '(__slipway_complete)'`,
};

export function printScript(shell: keyof typeof SCRIPTS): void {
  say(SCRIPTS[shell]);
}

/** `words` follow `slipway`, and end with the one that is being typed. */
export function printCandidates(program: Command, words: string[]): void {
  try {
    // Bash makes three words of `--size=small`.
    const before = words.slice(0, -1).filter((word) => word !== "=");
    const typed = words.at(-1) ?? "";
    for (const word of candidates(program, before, typed)) if (word.startsWith(typed)) say(word);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
  }
}

function candidates(parent: Command, before: string[], typed: string): string[] {
  const [name, ...rest] = before;
  const child = parent.commands.find((known) => known.name() === name);
  if (child) return candidates(child, rest, typed);

  const help = parent.createHelp();
  const { values, operands, pending } = parse(parent, before);
  const root = (): string => projectRoot((values.get("projectDir") ?? ".").replace(/^~(?=\/|$)/, homedir()));
  const kindOf = (option: Option): string => (/<task>|--task /.test(option.flags) ? "task" : option.name());
  const named = (kind: string | undefined): string[] => {
    if (kind === "run") return listRuns(root());
    if (kind !== "task" && kind !== "role") return [];
    const run = operands[parent.registeredArguments.findIndex((argument) => argument.name() === "run")];
    const state = pickRun(root(), run, { orEnded: true });
    return kind === "task" ? [...state.tasks.keys()] : Object.keys(state.charter.roles);
  };

  if (pending) return pending.argChoices ?? named(kindOf(pending));
  if (typed.startsWith("-")) return help.visibleOptions(parent).flatMap(({ long }) => long ?? []);
  if (parent.commands.length > 0)
    return name === undefined || name === "help" ? help.visibleCommands(parent).map((known) => known.name()) : [];
  const argument = parent.registeredArguments[operands.length];
  return argument?.argChoices ?? named(argument?.name());
}

/** Commander's own parser would refuse a line that is half typed. `pending` is an option that lacks its value. */
function parse(
  command: Command,
  words: string[],
): { values: Map<string, string>; operands: string[]; pending?: Option } {
  const values = new Map<string, string>();
  const operands: string[] = [];
  let pending: Option | undefined;
  for (const word of words) {
    if (pending) {
      values.set(pending.attributeName(), word);
      pending = undefined;
    } else if (word.startsWith("-"))
      pending = command.options.find(({ required, long, short }) => required && (long === word || short === word));
    else operands.push(word);
  }
  return { values, operands, pending };
}
