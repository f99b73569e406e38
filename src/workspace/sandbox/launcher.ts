import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { linuxLauncher } from "./linux.ts";
import { macosLauncher } from "./macos.ts";
import type { Network } from "./network.ts";
import type { Policy } from "./policy.ts";
import type { Rule } from "./rules.ts";
import { RUN_JOB } from "./scripts.ts";

/** The script that enters this system's sandbox. With the sandbox off, there is no `network`. */
export async function launcher(
  policy: Policy,
  rules: Rule[],
  network: Pick<Network, "proxyPort" | "bridges"> | undefined,
  browser: boolean,
): Promise<string> {
  if (!network) return `exec ${RUN_JOB}\n`;
  if (process.platform === "darwin") return macosLauncher(rules, network.proxyPort, browser);
  return linuxLauncher(rules, network.bridges, policy.path);
}

export function save(folder: string, script: string): string {
  const file = join(folder, `${randomUUID()}.sh`);
  writeFileSync(file, script, { mode: 0o700 });
  return file;
}
