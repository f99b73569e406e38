import type { Bridge } from "./network.ts";
import { accessTo, isVisible, type Rule, rulesFor } from "./rules.ts";
import { quote, RUN_JOB } from "./scripts.ts";

const ISOLATION =
  "--die-with-parent --new-session --unshare-user --unshare-pid --unshare-net --unshare-ipc --cap-drop ALL";

/** Nearly all of a machine's sockets are in these: Docker, the SSH agent, D-Bus, X11, WSL's way into Windows. */
export function linuxRules(): Rule[] {
  return [...rulesFor("private", ["/tmp", "/var/tmp"]), ...rulesFor("hidden", ["/run", "/mnt/wsl", "/mnt/wslg"])];
}

/**
 * Covers each socket that is bound elsewhere. Commands can still make their own, as tsx and Chromium must.
 * Paths are resolved in a user namespace, where even root cannot enter another user's private folder.
 */
const COVER_SOCKETS = `mapfile -t bound < <(sed -nE '\\# (/var)?/(run|tmp)/#d; s#^[^/@]* 01 +[0-9]+ /#/#p' /proc/net/unix)
[[ $bound ]] && while IFS= read -r path; do
  [[ -S $path ]] && mounts+=(--ro-bind /dev/null "$path")
done < <(bwrap --unshare-user --cap-drop ALL --ro-bind / / realpath "\${bound[@]}" 2>/dev/null)`;

/**
 * The mounts are laid out here and not by the sandbox library, whose own lets writes to a hidden folder seem to succeed,
 * and leaves placeholder files. Each path is tested as the command starts, so that no mount point is ever created.
 */
export function linuxLauncher(rules: Rule[], bridges: Bridge[], path: string): string {
  const mounts = rules.flatMap((rule, index) => mountLine(rule, rules.slice(0, index)) ?? []);
  return `export PATH=${quote(path)}
mounts=(--ro-bind / /) seals=()
${COVER_SOCKETS}
mounts+=(--dev /dev --proc /proc)
hide() {
  if [[ -d $1 ]]; then mounts+=(--tmpfs "$1") seals+=(--remount-ro "$1")
  elif [[ -e $1 ]]; then mounts+=(--ro-bind "$2" "$1"); fi
}
${mounts.join("\n")}
exec bwrap ${ISOLATION} "\${mounts[@]}" "\${seals[@]}" -- /bin/bash --norc -c ${quote(insideScript(bridges))} bash "$@"
`;
}

function mountLine({ path, access, standIn }: Rule, parents: Rule[]): string | undefined {
  const around = accessTo(path, parents);
  const ifPresent = (...words: string[]): string => `[[ -e ${quote(path)} ]] && mounts+=(${quote(...words)})`;
  if (access === around) return undefined;
  if (access === "private") return ifPresent("--tmpfs", path);
  if (isVisible(access)) return ifPresent(access === "write" ? "--bind" : "--ro-bind", path, path);
  return `hide ${quote(path, standIn ?? "/dev/null")}`;
}

/** The command waits until every bridge listens, or its first request could fail. */
function insideScript(bridges: Bridge[]): string {
  const starts = bridges.map(({ port, socket }) => {
    const ends = quote(`TCP4-LISTEN:${port},bind=127.0.0.1,fork,reuseaddr,backlog=512`, `UNIX-CONNECT:"${socket}"`);
    return `(socat -t 60 ${ends} &) >/dev/null 2>&1`;
  });
  return `${starts.join("\n")}
for ((try = 0; try < 1000; try++)); do
  IFS= read -rd '' counts </proc/net/sockstat
  [[ $counts == *'TCP: inuse ${bridges.length} '* ]] && break
  sleep 0.002
done
exec ${RUN_JOB}`;
}
