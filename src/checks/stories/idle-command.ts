import { parse } from "unbash";

const IDLE = new Set(["true", "false", ":", "exit", "echo", "printf", "sleep", "pwd", "cd", "date", "whoami"]);

/** True when a command only prints or exits, so that no change to the project could alter its result. */
export function runsNothing(command: string): boolean {
  if (/\$\(|`|<\(/.test(command)) return false;
  return parse(command).commands.every(isIdle);
}

interface ShellNode {
  type: string;
  name?: unknown;
  command?: ShellNode;
  commands?: ShellNode[];
}

function isIdle(node: ShellNode): boolean {
  if (node.command) return isIdle(node.command);
  if (node.commands) return node.commands.every(isIdle);
  if (node.type !== "Command") return false;
  const name = (node.name as { value: string } | undefined)?.value ?? ":";
  return IDLE.has(name.replace(/^(\/usr)?\/bin\//, ""));
}
