import { UsageError } from "../../core/errors.ts";
import { accessTo, isVisible, type Rule } from "./rules.ts";
import { RUN_JOB } from "./scripts.ts";

const DEVICES = ["/dev/null", "/dev/stdout", "/dev/stderr", "/dev/fd", "/dev/tty", "/dev/dtracehelper"];
const BROWSER_SERVICES = [
  "org.chromium.*",
  "com.google.Chrome*",
  "com.google.chrome*",
  "com.apple.windowserver.active",
];

const OWN_PROCESSES = "(allow process-info* (target same-sandbox))";
/** `deny default` does not stop a command from reading the arguments and variables, and so the keys, of other processes. */
const ONLY_OWN_PROCESSES = `${OWN_PROCESSES}
(deny process-info-pidinfo)
(allow process-info-pidinfo (target same-sandbox))`;

/** Seatbelt, by the sandbox library's profile. */
export async function macosLauncher(rules: Rule[], proxyPort: number, browser: boolean): Promise<string> {
  const masked = rules.find((rule) => rule.standIn);
  if (masked) {
    throw new UsageError(
      `${masked.path} holds a credential, and macOS cannot hide it from agents without breaking git.`,
      "Move it to a credential helper, or add that file to sandbox.allowRead in your own config.",
    );
  }
  const { wrapCommandWithSandboxMacOS } = await import(
    "@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js"
  );
  const paths = (wanted: (rule: Rule, parents: Rule[]) => boolean): string[] =>
    rules.filter((rule, index) => wanted(rule, rules.slice(0, index))).map((rule) => rule.path);
  const writable = paths((rule) => rule.access === "write");
  const wrapped = wrapCommandWithSandboxMacOS({
    // The library's command takes no arguments, so they cross in variables.
    command: `set -- "$slipway_job" "$slipway_text"; unset slipway_job slipway_text; exec ${RUN_JOB}`,
    binShell: "/bin/bash",
    needsNetworkRestriction: true,
    httpProxyPort: proxyPort,
    allowLocalBinding: true,
    allowUnixSockets: writable,
    allowMachLookup: browser ? BROWSER_SERVICES : [],
    allowPty: true,
    // Without the system's trust service, Go and pip cannot check a certificate.
    enableWeakerNetworkIsolation: true,
    readConfig: {
      denyOnly: paths((rule) => !isVisible(rule.access)),
      allowWithinDeny: paths((rule, parents) => isVisible(rule.access) && !isVisible(accessTo(rule.path, parents))),
    },
    writeConfig: {
      allowOnly: [...writable, ...DEVICES],
      denyWithinAllow: paths((rule, parents) => rule.access !== "write" && accessTo(rule.path, parents) === "write"),
    },
  });
  return `export PATH=/usr/bin:/bin HOME=/var/empty slipway_job="$1" slipway_text="$2"\nexec ${wrapped.replace(OWN_PROCESSES, ONLY_OWN_PROCESSES)}\n`;
}
