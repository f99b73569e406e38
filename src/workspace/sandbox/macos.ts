import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Command, Statement, Word } from "unbash";
import { UsageError } from "../../core/errors.ts";
import { quote } from "../../core/shell.ts";
import { type Access, accessTo, isVisible, type Rule } from "./rules.ts";
import { RUN_JOB } from "./scripts.ts";

const DEVICES = ["/dev/null", "/dev/stdout", "/dev/stderr", "/dev/fd", "/dev/tty", "/dev/ptmx", "/dev/dtracehelper"];
const BROWSER_SERVICES = ["org.chromium.", "com.google.Chrome", "com.google.chrome", "com.microsoft.edgemac"];

const SERVICES = [
  // Without it, every file watcher fails with EMFILE, and so do most dev servers.
  "com.apple.FSEvents",
  // Many Rust programs, older uv among them, panic when they cannot ask it for the system's proxy.
  "com.apple.SystemConfiguration.configd",
];

/** What the library's profile lacks. */
const FOR_ALL = [
  // Chromium dies at once unless it can offer this to its own children.
  String.raw`(allow mach-register mach-lookup (global-name-regex #"\.MachPortRendezvousServer\.[0-9]+$"))`,
  // `deny default` does not stop a command from reading the arguments and variables, and so the keys, of other processes.
  "(deny process-info-pidinfo)",
  "(allow process-info-pidinfo (target same-sandbox))",
  // lsof finds the app's port.
  "(allow process-info-listpids)",
];
const FOR_BROWSERS = [
  `(allow mach-register mach-lookup ${filters("global-name-prefix", BROWSER_SERVICES)})`,
  '(allow mach-lookup (global-name "com.apple.windowserver.active"))',
];

/** Given no template, Apple's ignores TMPDIR for a folder that is not writable here, and scripts go on with no path. */
const MKTEMP = `#!/bin/bash
prefix=tmp flags=
while getopts :dqut: flag; do
  case $flag in
    t) prefix=$OPTARG ;;
    [dqu]) flags="$flags -$flag" ;;
    *) exec /usr/bin/mktemp "$@" ;;
  esac
done
(( OPTIND > $# )) || exec /usr/bin/mktemp "$@"
exec /usr/bin/mktemp $flags "\${TMPDIR:-/tmp}/$prefix.XXXXXXXXXX"
`;

/**
 * These programs ignore HOME and TMPDIR on macOS, and Seatbelt does not take Java's form of a loopback address.
 * `folder` is one that commands can only read.
 */
export function macosEnv(place: { tmp: string; cache: string; folder: string; path: string }): Record<string, string> {
  const bin = join(place.folder, "bin");
  mkdirSync(bin);
  writeFileSync(join(bin, "mktemp"), MKTEMP, { mode: 0o755 });
  return {
    PATH: `${bin}:${place.path}`,
    TMPPREFIX: join(place.tmp, "zsh"),
    CFFIXED_USER_HOME: place.cache,
    MAC_CHROMIUM_TMPDIR: place.tmp,
    xcrun_db: `${place.cache}/xcrun_db`,
    JAVA_TOOL_OPTIONS: "-Djava.net.preferIPv4Stack=true",
  };
}

/** Seatbelt, in which the last rule that matches decides. */
export async function macosLauncher(rules: Rule[], proxyPort: number, browser: boolean): Promise<string> {
  const masked = rules.find((rule) => rule.standIn);
  if (masked) {
    throw new UsageError(
      `${masked.path} holds a credential, and macOS cannot hide it from agents without breaking git.`,
      "Move it to a credential helper, or add that file to sandbox.allow_read in your own config.",
    );
  }
  const writable = rules.filter(({ access }) => access === "write").map(({ path }) => path);
  const profile = [
    await libraryProfile(writable, proxyPort),
    ...FOR_ALL,
    ...(browser ? FOR_BROWSERS : []),
    ...fileRules(rules, writable),
  ];
  return `exec /usr/bin/sandbox-exec -p ${quote(profile.join("\n"))} ${RUN_JOB}\n`;
}

/** Its rules for processes, system services and the network. It gives them out only inside a command. */
async function libraryProfile(writable: string[], proxyPort: number): Promise<string> {
  const [{ wrapCommandWithSandboxMacOS }, { parse }] = await Promise.all([
    import("@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js"),
    import("unbash"),
  ]);
  const wrapped = wrapCommandWithSandboxMacOS({
    command: "true",
    binShell: "/bin/bash",
    needsNetworkRestriction: true,
    httpProxyPort: proxyPort,
    allowLocalBinding: true,
    allowUnixSockets: writable,
    allowMachLookup: SERVICES,
    allowPty: true,
    // Without the system's trust service, Go and pip cannot check a certificate.
    enableWeakerNetworkIsolation: true,
    readConfig: undefined,
    writeConfig: undefined,
  });
  const { args } = (parse(wrapped).commands[0] as Statement).command as Command;
  return (args[args.findIndex(({ text }) => text === "-p") + 1] as Word).value;
}

/**
 * The library's own would take a path with `[` in it for a pattern, and would forbid names such as `.vscode` and
 * `.idea`, which packages hold, in any lane that lies under Slipway's working folder.
 */
function fileRules(rules: Rule[], writable: string[]): string[] {
  const changes = rules.filter((rule, index) => rule.access !== accessTo(rule.path, rules.slice(0, index)));
  const foldersAround = (paths: string[]) => [...new Set(paths.flatMap(foldersAbove))];
  // Bun and others list each folder on the way to their own.
  const onTheWay = foldersAround(writable).filter((path) => !isVisible(accessTo(path, rules)));
  // A rule holds for a path, so a folder that was renamed would take its files out from under it.
  const pinned = foldersAround(changes.map(({ path }) => path)).filter((path) => accessTo(path, rules) === "write");
  return [
    "(deny file-write*)",
    `(allow file-write* ${filters("subpath", DEVICES)} (regex #"^/dev/ttys"))`,
    ...rulesOn("file-read*", isVisible, rules),
    ...rulesOn("file-write*", (access) => access === "write", rules),
    "(allow file-read-metadata (vnode-type DIRECTORY))",
    ...onTheWay.map((path) => `(allow file-read-data ${filters("literal", [path])})`),
    ...[...new Set([...writable, ...pinned])].map((path) => `(deny file-write-unlink ${filters("literal", [path])})`),
  ];
}

/** Only where the answer changes, since a compiled profile has a limit on its size. */
function rulesOn(operation: string, allows: (access: Access) => boolean, rules: Rule[]): string[] {
  return rules
    .filter(({ path, access }, index) => allows(access) !== allows(accessTo(path, rules.slice(0, index))))
    .map(({ path, access }) => `(${allows(access) ? "allow" : "deny"} ${operation} ${filters("subpath", [path])})`);
}

function foldersAbove(path: string): string[] {
  return path === "/" ? [] : [dirname(path), ...foldersAbove(dirname(path))];
}

function filters(kind: string, values: string[]): string {
  return values.map((value) => `(${kind} ${JSON.stringify(value)})`).join(" ");
}
