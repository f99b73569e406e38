import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "../../../src/store/home.ts";
import { git, scratch, writeFiles } from "../../support/repo.ts";
import { layOut, openLane, runShell } from "./fixture.ts";

test("the shell and the file guards agree on what can be read and written", async () => {
  const shared = scratch();
  const layout = layOut({ sandbox: { allowWrite: [shared], denyRead: ["~/diary", "local.key", "**/*.pem", ".en?"] } });
  writeFiles(layout.lane.dir, { "certs/a.pem": "x" });
  layout.options.secrets = [join(layout.user, "keys.env")];
  const { place, checkout, user, other, lane } = await openLane(layout);
  writeFiles(user, {
    "keys.env": "x",
    diary: "x",
    ".aws/credentials": "x",
    ".npmrc": "x",
    ".config/gh/hosts.yml": "x",
  });
  for (const folder of [lane.tmp, lane.cache, shared, lane.dir]) writeFiles(folder, { file: "x" });
  writeFiles(lane.dir, { "local.key": "x", ".env": "copied in later" });
  symlinkSync(join(checkout, ".env"), join(lane.dir, "link"));
  symlinkSync(join(checkout, "new"), join(lane.dir, "dangling"));
  symlinkSync(join(user, ".ssh"), join(lane.dir, "keys"));
  const expected = {
    "a.txt": "rw",
    [join(lane.tmp, "file")]: "rw",
    [join(lane.cache, "file")]: "rw",
    [join(shared, "file")]: "rw",
    ".git": "r-",
    [join(checkout, ".git/HEAD")]: "r-",
    [join(user, "notes.txt")]: "r-",
    "local.key": "--",
    "certs/a.pem": "--",
    ".env": "--",
    link: "--",
    dangling: "--",
    "keys/../.npmrc": "--",
    [join(checkout, ".env")]: "--",
    [join(checkout, "a.txt")]: "--",
    [join(other, "a.txt")]: "--",
    ...Object.fromEntries(
      [".ssh/id_test", ".aws/credentials", ".config/gh/hosts.yml", "keys.env", "diary"].map((f) => [
        join(user, f),
        "--",
      ]),
    ),
  };
  const guards = await place.confine();
  for (const [path, rights] of Object.entries(expected)) {
    const probe = `grep -q . "$F" && printf r || printf -; (: >> "$F") && printf w || printf -`;
    const { stdout } = await place.exec(probe, { env: { F: path } });
    const guarded = (guards.refuseRead(path) ? "-" : "r") + (guards.refuseWrite(path) ? "-" : "w");
    expect({ path, shell: stdout, guarded }).toEqual({ path, shell: rights, guarded: rights });
  }
  expect(existsSync(join(checkout, "new"))).toBe(false);
});

test("file tools cannot search a folder that holds private files, or read the runtime's environment", async () => {
  const { place, user } = await openLane();
  const { refuseRead, refuseWrite } = await place.confine();
  for (const path of [user, "/", "~/.ssh/id_test", "/proc/self/environ"]) expect(refuseRead(path)).toContain(place.dir);
  expect(refuseRead(place.dir)).toBeUndefined();
  expect(refuseWrite("new/folder/file.ts")).toBeUndefined();
  expect(refuseWrite("vendor/.git/config")).toMatch(/read-only/);
});

test("git reads but cannot write, and a command leaves no file behind", async () => {
  const { place, checkout } = await openLane();
  const read = await place.exec(
    "echo two > a.txt; git status --short && git diff --stat && git log --format=%s; ls -A",
  );
  expect(read.stdout).toMatch(/^ M a.txt\n.*1 file changed.*Start\n.git\na.txt\n$/s);
  expect(read.stderr).toBe("");
  for (const command of ["git update-ref refs/heads/x HEAD", "git add a.txt", "rm .git", "mv .git x"]) {
    expect((await place.exec(command)).exitCode, command).not.toBe(0);
  }
  expect(readdirSync(checkout).sort()).toEqual([".env", ".git", "a.txt"]);
});

test("a hook installer does not fail set-up, and changes nothing", async () => {
  const { place, checkout } = await openLane();
  expect((await place.exec("git config core.hooksPath .hooks", { setup: true })).exitCode).toBe(0);
  expect(readFileSync(join(checkout, ".git/config"), "utf8")).not.toContain("hooksPath");
});

test.runIf(process.platform === "linux")(
  "tokens in git's config are hidden, and git still works (needs Linux: a bind mount)",
  async () => {
    const layout = layOut();
    git(layout.checkout, "remote", "add", "origin", "https://me:SECRET@example.com/a.git");
    git(layout.checkout, "config", "http.extraheader", "AUTHORIZATION: basic SECRET");
    writeFiles(layout.user, { "login.config": "[http]\nextraheader = AUTHORIZATION: basic SECRET\n" });
    git(layout.checkout, "config", "includeIf.gitdir:/.path", join(layout.user, "login.config"));
    const { place, options } = await openLane(layout);
    const { stdout } = await place.exec(
      'git remote get-url origin; cat "$(git rev-parse --git-common-dir)/config"; git config --list',
    );
    expect(stdout).toMatch(/^https:\/\/example.com\/a.git\n\[core\]/);
    expect(stdout).not.toContain("SECRET");
    expect((await place.confine()).refuseRead(join(options.gitDir, "config"))).toBeDefined();
  },
);

test.each([
  ["scratch", true],
  ["read", false],
])("file tools never write in a %s place (its shell can: %s)", async (access, writes) => {
  const { place } = await openLane(layOut(), access);
  expect((await place.exec("cat a.txt && mktemp")).exitCode).toBe(0);
  await place.exec("touch new");
  expect(existsSync(join(place.dir, "new"))).toBe(writes);
  expect((await place.confine()).refuseWrite("a.txt")).toMatch(/does not change files/);
});

test("Slipway's own code runs inside when the checkout holds it, and the rest stays hidden", async () => {
  const layout = layOut();
  layout.options.checkout = packageRoot;
  const { place } = await openLane(layout);
  const code = join(process.env.TEST_BUILD, "workspace/commands/policy.js");
  expect(await place.exec(`node '${code}'`)).toMatchObject({ exitCode: 0, stderr: "" });
  expect((await place.exec(`cat '${packageRoot}/tsconfig.json'`)).exitCode).toBe(1);
});

test.each([true, false])("the environment is rebuilt from nothing (sandbox on: %s)", async (enabled) => {
  const env = { ANTHROPIC_API_KEY: "SECRET", LINEAR_API_KEY: "SECRET", SSH_AUTH_SOCK: "/SECRET", WANTED: "a 'b'\n$c" };
  const config = { env: { MODE: "test" } };
  const layout = layOut({ env, config, sandbox: { enabled, passEnv: ["WANTED"] }, userFiles: { ".rustup/x": "" } });
  const { place, user, lane } = await openLane(layout);
  const { shell, refuseRead } = await place.confine();
  const script = 'printf "%s|" "$WANTED" $MODE $CI $PORT "$(realpath "$TMPDIR")" "$HOME" "$RUSTUP_HOME" "$PWD"; env';
  const everywhere = enabled ? `${script}; cat /proc/*/environ /proc/*/cmdline` : script;
  const start = `${[env.WANTED, "test", true, place.port, lane.tmp, lane.cache, join(user, ".rustup"), lane.dir].join("|")}|`;
  for (const { stdout } of [await place.exec(everywhere), await runShell(shell, everywhere, { cwd: place.dir, env })]) {
    expect(stdout.slice(0, start.length)).toBe(start);
    expect(stdout).not.toContain("SECRET");
  }
  expect(refuseRead("~/.ssh/id_test")).toBeDefined();
});

test("a project's variables act only inside the sandbox", async () => {
  const layout = layOut();
  layout.options.config.env = { BASH_ENV: join(layout.lane.dir, "startup.sh") };
  writeFiles(layout.lane.dir, { "startup.sh": `touch '${layout.checkout}/outside'` });
  const { place, checkout } = await openLane(layout);
  expect((await place.exec("bash -c true")).stderr).toContain("outside");
  expect(existsSync(join(checkout, "outside"))).toBe(false);
});

test("file tools refuse the other names that macOS has for a hidden file", async () => {
  const { place, user } = await openLane();
  const { refuseRead } = await place.confine();
  for (const path of [`/System/Volumes/Data${user}/.ssh/id_test`, "/.vol/1/2", "/System"]) {
    expect(refuseRead(path), path).toContain("private");
  }
});

test("where /tmp is the machine's, as on macOS, a long TMPDIR still has room for a socket", async () => {
  const { place } = await openLane(layOut({ sandbox: { enabled: false } }));
  const [short, real] = (await place.exec('echo "$TMPDIR"; cd "$TMPDIR" && pwd -P')).stdout.split("\n");
  expect([short.length < 56, place.tmp.length < 56, real]).toEqual([true, false, place.tmp]);
});
