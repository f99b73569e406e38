import { parse, type SyntaxNode } from "unbash";

const IDLE = new Set(["true", "false", ":", "exit", "echo", "printf", "sleep", "pwd", "cd", "date", "whoami"]);

/** True when a command only prints or exits, so that no change to the project could alter its result. */
export function runsNothing(command: string): boolean {
  if (/\$\(|`|<\(/.test(command)) return false;
  return parse(command).commands.every(isIdle);
}

/** True for `anything || true` and `anything; exit 0`. */
export function hidesStatus(command: string): boolean {
  const last = parse(command).commands.at(-1)?.command;
  const decides = last?.type === "AndOr" && last.operators.at(-1) === "||" ? last.commands.at(-1) : last;
  const passesOn = /\bexit +[^0\s]|\bfalse\b|\bset +-\w*e/.test(command);
  return decides !== undefined && isIdle(decides) && !passesOn;
}

function isIdle(node: SyntaxNode): boolean {
  if (node.type === "Statement") return isIdle(node.command);
  if (node.type === "AndOr" || node.type === "Pipeline") return node.commands.every(isIdle);
  return node.type === "Command" && IDLE.has((node.name?.value ?? ":").replace(/^(\/usr)?\/bin\//, ""));
}
