import { parse, type SyntaxNode } from "unbash";

const IDLE = new Set(["true", "false", ":", "exit", "echo", "printf", "sleep", "pwd", "cd", "date", "whoami"]);

/** True when a command only prints or exits, so that no change to the project could alter its result. */
export function runsNothing(command: string): boolean {
  if (/\$\(|`|<\(/.test(command)) return false;
  return parse(command).commands.every(isIdle);
}

function isIdle(node: SyntaxNode): boolean {
  if (node.type === "Statement") return isIdle(node.command);
  if (node.type === "AndOr" || node.type === "Pipeline") return node.commands.every(isIdle);
  return node.type === "Command" && IDLE.has((node.name?.value ?? ":").replace(/^(\/usr)?\/bin\//, ""));
}
