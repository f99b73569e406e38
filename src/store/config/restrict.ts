import { existsSync } from "node:fs";
import { join } from "node:path";
import { staysInside } from "../inside.ts";
import type { Layer, Warn } from "./layer.ts";
import type { Settings } from "./schema.ts";

/** Variables that steer where keys and traffic go, or what the programs that start a sandbox load. */
const GUARDED_VARIABLE =
  /^(ANTHROPIC_|CLAUDE_|SLIPWAY_|LD_|DYLD_|SSL_CERT_)|(^|_)(HTTPS?|ALL|NO|FTP|GRPC|CONFIG)_?PROXY$|^(PATH|HOME|BASH_ENV|NODE_EXTRA_CA_CERTS|NODE_TLS_REJECT_UNAUTHORIZED)$/i;

export interface Bounds {
  root: string;
  userConfig: string;
  /** The strict list of commands so far, which a project can only shorten. */
  allowedCommands: string[] | undefined;
}

/** What a project's file may say. Anyone can commit one, so it can tighten the limits and never loosen them. */
export function restrict({ settings, where }: Layer, bounds: Bounds, warn: Warn): Settings {
  const refuse = (path: string[], cannot: string, value?: string): false => {
    const setting = JSON.stringify(path.join(".")) + (value ? ` entry ${JSON.stringify(value)}` : "");
    warn(`${where(path)}: ${setting} is ignored: a project cannot ${cannot}. Put it in ${bounds.userConfig}.`);
    return false;
  };
  const { notify, mcp_servers, providers, sandbox = {}, app = {}, env = {}, commands = {}, copy, ...rest } = settings;
  const { enabled, deny_read, hide_from_agents, ...widening } = sandbox;
  const { browser, ...projectApp } = app;

  if (enabled === false) refuse(["sandbox", "enabled"], "turn the sandbox off");
  for (const key of Object.keys(widening)) refuse(["sandbox", key], "widen the sandbox");
  if (notify) refuse(["notify"], "choose what runs outside the sandbox");
  if (mcp_servers) refuse(["mcp_servers"], "choose what runs outside the sandbox");
  if (providers) refuse(["providers"], "name a program, or where a key goes");
  if (browser) refuse(["app", "browser"], "choose which of this machine's programs is the browser");

  const variables = Object.entries(env).filter(
    ([name]) => !GUARDED_VARIABLE.test(name) || refuse(["env", name], "redirect keys, traffic or programs"),
  );
  const copied = copy?.filter(
    (path) => isProjectFile(bounds.root, path) || refuse(["copy"], "copy files that are not its own", path),
  );
  const allow = commands.allow?.filter(
    (prefix) => isAllowed(prefix, bounds) || refuse(["commands", "allow"], "add to your list of commands", prefix),
  );
  return {
    ...rest,
    app: projectApp,
    sandbox: { deny_read, hide_from_agents },
    env: Object.fromEntries(variables),
    commands: { deny: commands.deny, allow },
    copy: copied,
  };
}

function isAllowed(prefix: string, { allowedCommands }: Bounds): boolean {
  return allowedCommands?.some((allowed) => `${prefix} `.startsWith(`${allowed} `)) ?? true;
}

/** `.slipway/` can hold keys, and `.git/` a remote's password. Each may hide among a glob's alternatives. */
function isProjectFile(root: string, pattern: string): boolean {
  if (/(^|[{,(|])[/~]|(^|[/\\{,(|])(\.\.|\.slipway|\.git)($|[/\\},)|])/i.test(pattern)) return false;
  const literal = join(root, pattern.replace(/[*?[{(].*/s, "\0").replace(/[^/]*\0/, ""));
  return !existsSync(literal) || staysInside(root, literal);
}
