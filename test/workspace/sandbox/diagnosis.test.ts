import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { failureToStart, missingSupport } from "../../../src/workspace/sandbox/diagnosis.ts";
import { macosLauncher } from "../../../src/workspace/sandbox/macos.ts";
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

test("the macOS launcher is a valid script whose profile follows the rules", async () => {
  const rules = [
    { path: "/u/lanes", access: "hidden" },
    { path: "/u/lanes/1", access: "write" },
    { path: "/u/lanes/1/.git", access: "read" },
  ];
  const script = await macosLauncher(rules, 4000, false);
  expect(spawnSync("bash", ["-n"], { input: script }).status).toBe(0);
  expect(script).toContain("(deny process-info-pidinfo)\n(allow process-info-pidinfo (target same-sandbox))");
  expect(script).toContain('(deny file-read*\n  (subpath "/u/lanes")');
  expect(script).toContain('(allow file-read*\n  (subpath "/u/lanes/1")');
  expect(script).toContain('(allow file-write*\n  (subpath "/u/lanes/1")');
  expect(script).toContain('(deny file-write*\n  (subpath "/u/lanes/1/.git")');
});
