import { existsSync } from "node:fs";
import { join } from "node:path";
import { textIn } from "../../store/files.ts";
import type { Env } from "../../store/home.ts";

export interface SandboxProblem {
  message: string;
  hint: string;
}

export interface System {
  platform: string;
  /** The text of `/etc/os-release`. */
  release: string;
  /** Packages whose program is not on the PATH. */
  missing: string[];
  inContainer: boolean;
  appArmorRestricts: boolean;
}

const PACKAGES = { bwrap: "bubblewrap", socat: "socat" };
const INSTALLERS: [RegExp, string][] = [
  [/^ID.*(fedora|rhel|centos)/m, "dnf install"],
  [/^ID.*arch/m, "pacman -S"],
  [/^ID.*suse/m, "zypper install"],
  [/^ID.*alpine/m, "apk add bash"],
];
const LAST_RESORT = "In a throwaway container, --no-sandbox runs without it.";
const APPARMOR_PROFILE = "abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }";

export function inspectSystem(env: Env): System {
  const onPath = (program: string): boolean =>
    (env.PATH ?? "/usr/bin:/bin").split(":").some((folder) => existsSync(join(folder, program)));
  const needed = process.platform === "linux" ? Object.entries(PACKAGES) : [];
  return {
    platform: process.platform,
    release: textIn("/etc/os-release"),
    missing: needed.filter(([program]) => !onPath(program)).map(([, name]) => name),
    inContainer: existsSync("/.dockerenv") || existsSync("/run/.containerenv"),
    appArmorRestricts: textIn("/proc/sys/kernel/apparmor_restrict_unprivileged_userns").trim() === "1",
  };
}

/** What can be told without starting the sandbox. */
export function missingSupport({ platform, missing, release }: System): SandboxProblem | undefined {
  if (platform !== "linux" && platform !== "darwin") {
    return {
      message: `The sandbox needs Linux or macOS, and this is ${platform}.`,
      hint: "On Windows, run `wsl --install` and use Slipway inside WSL2.",
    };
  }
  if (missing.length === 0) return undefined;
  const installer = INSTALLERS.find(([pattern]) => pattern.test(release))?.[1] ?? "apt-get install";
  return {
    message: `The sandbox needs ${missing.join(" and ")}.`,
    hint: `Run: sudo ${installer} ${missing.join(" ")}`,
  };
}

export function failureToStart(system: System, output: string): SandboxProblem {
  return {
    message: `The sandbox cannot start: ${output.trim().slice(0, 500) || "it gave no reason."}`,
    hint: fixFor(system),
  };
}

function fixFor(system: System): string {
  if (system.platform === "darwin") {
    return "macOS does not start one sandbox inside another. Run Slipway from an ordinary terminal, and check that /usr/bin/sandbox-exec exists.";
  }
  if (system.inContainer) {
    return `Start the container with --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined, so that it can make namespaces. ${LAST_RESORT}`;
  }
  if (system.appArmorRestricts) {
    return `AppArmor blocks it, as on Ubuntu 24.04. Run: echo '${APPARMOR_PROFILE}' | sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap`;
  }
  return `It needs user namespaces. Run: sudo sysctl -w user.max_user_namespaces=15000 (on Debian, also kernel.unprivileged_userns_clone=1). WSL1 has none: use WSL2. ${LAST_RESORT}`;
}
