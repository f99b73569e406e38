import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { failureToStart, missingSupport } from "../../../src/workspace/sandbox/diagnosis.ts";
import { macosEnv, macosLauncher } from "../../../src/workspace/sandbox/macos.ts";
import { diagnoseSandbox, openSandbox } from "../../../src/workspace/sandbox/sandbox.ts";
import { scratch } from "../../support/repo.ts";
import { layOut } from "./fixture.ts";

const linux = { platform: "linux", release: "ID=ubuntu", missing: [], inContainer: false, appArmorRestricts: false };
const onLinux = test.runIf(process.platform === "linux");

test("a working sandbox has no problem", async () => {
  expect(await diagnoseSandbox()).toBeUndefined();
});

onLinux("missing programs are named, with the command that installs them (needs Linux: bubblewrap)", async () => {
  expect((await diagnoseSandbox({ PATH: scratch() })).hint).toMatch(/^Run: sudo .* bubblewrap socat$/);
});

onLinux(
  "a sandbox that is installed and cannot start stops the run, with its reason (needs Linux: bubblewrap)",
  async () => {
    const bin = scratch();
    writeFileSync(join(bin, "bwrap"), "#!/bin/sh\necho 'bwrap: no namespaces' >&2; exit 1", { mode: 0o755 });
    const opening = openSandbox(layOut({ env: { PATH: `${bin}:${process.env.PATH}` } }).options);
    await expect(opening).rejects.toMatchObject({
      name: "UsageError",
      message: expect.stringContaining("no namespaces"),
    });
  },
);

test("each system gets its own fix", () => {
  expect(missingSupport({ ...linux, platform: "win32" }).hint).toContain("WSL2");
  const rocky = { ...linux, release: 'ID=rocky\nID_LIKE="rhel fedora"', missing: ["socat"] };
  expect(missingSupport(rocky).hint).toBe("Run: sudo dnf install socat");
  expect(failureToStart({ ...linux, appArmorRestricts: true }, "").hint).toContain("apparmor_parser");
  expect(failureToStart({ ...linux, inContainer: true }, "").hint).toContain("--security-opt");
  expect(failureToStart({ ...linux, platform: "darwin" }, "").hint).toContain("sandbox-exec");
});

test("the macOS profile follows the rules in order, and takes their paths literally", async () => {
  const rules = [
    { path: "/u/it's [old]", access: "hidden" },
    { path: "/u/it's [old]/1", access: "write" },
    { path: "/u/it's [old]/1/keys/a", access: "hidden" },
  ];
  const script = (await macosLauncher(rules, 4000, false)).replace("/usr/bin/sandbox-exec", "printf '%s\\0'");
  const words = spawnSync("bash", ["-c", script, "bash", "job"], { encoding: "utf8" }).stdout.split("\0");
  expect([words[0], words[2], words.at(-2)]).toEqual(["-p", "/bin/bash", "job"]);
  const profile = words[1].replaceAll("/u/it's [old]", "~");
  expect(profile).toMatch(/^\(version 1\)\n\(deny default[\s\S]*localhost:4000[\s\S]*mach-register/);
  expect(profile).toContain("(deny process-info-pidinfo)\n(allow process-info-pidinfo (target same-sandbox))");
  expect(profile).toContain('(allow mach-lookup (global-name "com.apple.SystemConfiguration.configd"))');
  expect(profile).not.toContain(".vscode");
  expect(profile.split("(deny file-write*)\n")[1].split("\n").slice(1)).toEqual([
    '(deny file-read* (subpath "~"))',
    '(allow file-read* (subpath "~/1"))',
    '(deny file-read* (subpath "~/1/keys/a"))',
    '(allow file-write* (subpath "~/1"))',
    '(deny file-write* (subpath "~/1/keys/a"))',
    "(allow file-read-metadata (vnode-type DIRECTORY))",
    '(allow file-read-data (literal "~"))',
    '(deny file-write-unlink (literal "~/1"))',
    '(deny file-write-unlink (literal "~/1/keys"))',
  ]);
});

test("on macOS, mktemp is given a template in TMPDIR unless it has one", () => {
  const [tmp, cwd] = [scratch(), scratch()];
  const env = { ...macosEnv({ tmp, cache: tmp, folder: scratch(), path: "/usr/bin:/bin" }), TMPDIR: tmp };
  const script = 'cd "$(mktemp -d)" && pwd; mktemp -qt "my app"; cd "$OLDPWD"; mktemp -d own.XXXXXX';
  const { stdout } = spawnSync("bash", ["--norc", "-c", script], { cwd, env, encoding: "utf8" });
  expect(stdout.replaceAll(tmp, "~")).toMatch(/^~\/tmp\.\w{10}\n~\/my app\.\w{10}\nown\.\w{6}\n$/);
});

onLinux("a sandbox that starts but does not hold is refused (needs Linux: bubblewrap)", async () => {
  const bin = scratch();
  const loose = `#!/bin/bash\nfor job; do :; done\n[[ $1 == --die-with-parent ]] && . "$job" && eval "$slipway_command"\n`;
  writeFileSync(join(bin, "bwrap"), loose, { mode: 0o755 });
  const problem = await diagnoseSandbox({ PATH: `${bin}:${process.env.PATH}`, HOME: scratch() });
  expect(problem?.message).toContain("reached a hidden file");
});
