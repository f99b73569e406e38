import { UsageError } from "../../core/errors.ts";
import { quote } from "../../core/shell.ts";

/**
 * A launcher is a script that enters the sandbox, and there runs this with its own arguments: a job file, and perhaps
 * a command. So no variable that a project sets, such as `BASH_ENV`, acts outside, and none is on a command line.
 * Bash reads the user's `.bashrc` when its input is a socket, as Node's pipes are, unless it is told not to.
 */
export const RUN_JOB: string = `/bin/bash --norc -c '. "$1" && eval "set --; $slipway_command"' bash "$@"`;

/** Without a command, the job runs the launcher's second argument. */
export function jobScript(env: Record<string, string>, command?: { text: string; cwd: string }): string {
  const exports = Object.entries(env).map(([name, value]) => {
    if (!/^[A-Za-z_]\w*$/.test(name)) {
      throw new UsageError(`${JSON.stringify(name)} cannot name a variable.`, "Use letters, digits and underscores.");
    }
    return `export ${name}=${quote(value)}`;
  });
  const rest = command
    ? [`slipway_command=${quote(command.text)}`, `cd ${quote(command.cwd)}`]
    : ["slipway_command=$2"];
  return [...exports, ...rest, ""].join("\n");
}

/**
 * The agent runtime starts each command in a new process group, which would outlive it. So this script ends the
 * command when its caller or the runtime has gone, or when Slipway lets go of the `lifeline` pipe.
 */
export function agentShellScript(launcher: string, job: string, lifeline: string): string {
  return `#!/bin/bash -p
PATH=$PATH:/usr/bin:/bin
[[ -p ${quote(lifeline)} ]] || exit 126
exec 8<>${quote(lifeline)} 9<${quote(lifeline)} 8>&- 7>&2 2>/dev/null
set -m
(
  { read -r _ <&9; kill -KILL 0; } >/dev/null 7>&- &
  { while kill -0 $$ && kill -0 $PPID && kill -0 \${CLAUDE_PID:-$$}; do sleep 1; done; kill -KILL 0; } >/dev/null 7>&- &
  exec /usr/bin/env -i /bin/bash --norc ${quote(launcher, job)} "$1" 2>&7 7>&- 9<&-
) &
set +m
wait $!
status=$?
kill -KILL -- -$!
exit $status
`;
}
