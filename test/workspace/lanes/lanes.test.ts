import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { openRepo } from "../../../src/workspace/git/repo.ts";
import { cleanLanes, pruneLanes, recoverLanes } from "../../../src/workspace/lanes/upkeep.ts";
import { commit, git, makeRepo, scratch, writeFiles } from "../../support/repo.ts";
import { openLanes, read, run, work } from "./harness.ts";

const START = { ".gitignore": "*.log\n", "src/a": "a", "lib/b": "b", c: "c", ".slipway/rules.md": "rules" };

/** Another Slipway process takes a lane, edits it and is killed. */
async function killedMidTask(dir, base, ref = work.ref) {
  const module = (path) => JSON.stringify(pathToFileURL(join(process.env.TEST_BUILD, "workspace", path)));
  const script = `
    const repo = await (await import(${module("git/repo.js")})).openRepo(".");
    const { Lanes } = await import(${module("lanes/lanes.js")});
    const lanes = new Lanes({ repo, sandbox: { place: async (place) => place }, config: { copy: [], env: {} } });
    const lane = await lanes.acquire({ purpose: "develop", commit: "${base}", work: { ref: "${ref}" } });
    (await import("node:fs")).writeFileSync(lane.place.dir + "/unsaved", "paid for");
    process.kill(process.pid, "SIGKILL");`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", script], { cwd: dir, stdio: "inherit" });
  expect((await once(child, "exit"))[1]).toBe("SIGKILL");
}

test("saves the work and nothing else (B4, B6, E9)", async () => {
  const dir = makeRepo(START);
  writeFiles(dir, { ".env": "secret", "deep/x.local": "x" });
  const { develop, changed, repo, base } = await openLanes(dir, { copy: [".env", "**/*.local", "absent"] });
  const lane = await develop({ work });
  expect([read(lane, ".env"), read(lane, "deep/x.local")]).toEqual(["secret", "x"]);
  writeFiles(lane.place.dir, { "src/a": "A", "-new *": "", "x.log": "", "node_modules/m/i.js": "", ".bashrc": "" });
  writeFiles(lane.place.dir, { ".slipway/rules.md": "none", ".slipway/config.toml": "x", "later/out": "" });
  await run(
    lane.place,
    "git init -q app && echo x >app/index.js && rm -r lib c && ln -s src lib && mkdir c && touch c/in",
  );
  const always = ["-new *", "app/index.js", "c", "c/in", "lib", "lib/b", "src/a"];
  expect((await changed(await lane.save())).sort()).toEqual([...always, "later/out"].sort());

  writeFiles(lane.place.dir, { ".gitignore": "*.log\nlater\n" });
  const saved = await lane.save();
  expect((await changed(saved)).sort()).toEqual([...always, ".gitignore"].sort());
  expect([await repo.resolve(work.ref), git(dir, "rev-parse", `${saved}^@`)]).toEqual([saved, base]);
  expect(await lane.save()).toBe(saved);
});

test("wipes what the last user left (B10)", async () => {
  const { lanes, base } = await openLanes(makeRepo(START));
  const first = await lanes.acquire({ purpose: "qa", commit: base });
  await run(
    first.place,
    "echo -n C >c; touch x.log $TMPDIR/left; git init -q src; mv lib moved; ln -s moved lib; mkfifo src/pipe",
  );
  const server = await first.place.start("sleep 600");
  await first.release();
  await server.exited;
  const second = await lanes.acquire({ purpose: "qa", commit: base });
  expect(second.place.dir).toBe(first.place.dir);
  const listing = await run(second.place, "git status --porcelain --ignored; ls -A $TMPDIR; ls -A src; cat c lib/b");
  expect(listing).toBe("a\ncb");
});

test("lays saved work over its commit, and leaves a lane that is already there", async () => {
  const dir = makeRepo(START);
  const { develop, repo, base } = await openLanes(dir);
  const first = await develop({ work });
  const spare = await develop();
  writeFiles(first.place.dir, { c: null, new: "new", "notes.log": "kept" });
  await Promise.all([first.release(), spare.release()]);
  const again = await develop({ work });
  expect(read(again, "notes.log")).toBe("kept");
  await again.release();

  await cleanLanes(repo);
  const fresh = await develop({ work });
  expect(await run(fresh.place, "git rev-parse HEAD; git status --porcelain --ignored")).toBe(`${base}\n D c\n?? new`);
  await fresh.release();

  const moved = await develop({ work, commit: commit(dir, { landed: "yes" }) });
  expect(await run(moved.place, "git status --porcelain; cat landed")).toBe(" D c\n?? new\nyes");
});

test("a release does not undo what the engine did to the ref", async () => {
  const { develop, repo, base } = await openLanes(makeRepo(START));
  const lane = await develop({ work });
  writeFiles(lane.place.dir, { c: "first" });
  await lane.save();
  const mended = await repo.overlay(base, [{ path: "c", content: "engine" }]);
  await repo.setRef(work.ref, mended);
  await lane.release();
  expect(read(await develop({ work }), "c")).toBe("engine");
});

test("after a kill, edits are saved by recover, by the next user and by clean (A6)", async () => {
  const dir = makeRepo(START);
  const { develop, repo, base } = await openLanes(dir);
  await killedMidTask(dir, base);
  expect([await recoverLanes(repo), await recoverLanes(repo)]).toEqual([[work.ref], []]);

  await killedMidTask(dir, base, "refs/slipway/two");
  const next = await develop();
  expect(read(next, "unsaved")).toBeUndefined();
  await next.release();

  await killedMidTask(dir, base, "refs/slipway/three");
  await repo.setRef("refs/slipway/three", base);
  const { saved } = await cleanLanes(repo);
  expect([saved, await repo.resolve("refs/slipway/three")]).toEqual([[expect.stringContaining("/rescued/")], base]);
  for (const ref of [work.ref, "refs/slipway/two", ...saved])
    expect(await repo.readFile(ref, "unsaved")).toBe("paid for");
});

test("makes eight lanes at once, and cleans only its own idle ones (A9)", async () => {
  const dir = makeRepo(START);
  const theirs = join(scratch(), "unplugged");
  git(dir, "worktree", "add", "--detach", theirs);
  rmSync(theirs, { recursive: true });
  const { develop, repo } = await openLanes(dir);
  const [busy, ...idle] = await Promise.all(Array.from({ length: 8 }, () => develop()));
  await Promise.all(idle.map((lane) => lane.release()));
  expect((await cleanLanes(repo)).removed.sort()).toEqual(idle.map((lane) => lane.place.dir).sort());
  const left = git(dir, "worktree", "list", "--porcelain").match(/(?<=^worktree ).*/gm);
  expect(left.sort()).toEqual([dir, theirs, busy.place.dir].sort());
});

test("waits for a lane that is being warmed, and remakes one that was deleted", async () => {
  const { develop, lanes, base } = await openLanes(makeRepo(START));
  const [, lane] = await Promise.all([lanes.warm("develop", base, 1), develop()]);
  expect(lane.place.dir).toMatch(/develop-1$/);
  await lane.release();
  rmSync(lane.place.dir, { recursive: true });
  expect(await run((await develop()).place, "git status --porcelain; cat c")).toBe("c");
});

test("a step that is stopped waits for no set-up: neither its own lane's, nor that of one being warmed", async () => {
  const { develop, lanes, base, repo } = await openLanes(makeRepo(START), { setup: ["touch began; sleep 600"] });
  const stop = new AbortController();
  void lanes.warm("develop", base, 1);
  const steps = Promise.allSettled([
    develop({ signal: stop.signal }),
    lanes.withCheckout(base, async () => {}, stop.signal),
  ]);
  const began = (name) => existsSync(join(repo.home, "lanes", name, "began"));
  await expect.poll(() => began("develop-1") && began("check-1"), { timeout: 60_000 }).toBe(true);
  stop.abort("Stopped.");
  expect((await steps).map(({ reason }) => reason)).toEqual(["Stopped.", "Stopped."]);
});

test("prunes old lanes and caches, also of a repository that is gone", async () => {
  const dir = makeRepo(START);
  const { develop, repo } = await openLanes(dir);
  const lane = await develop();
  await lane.release();
  await pruneLanes(repo);
  expect(existsSync(lane.place.dir)).toBe(true);

  rmSync(dir, { recursive: true });
  vi.setSystemTime(Date.now() + 15 * 24 * 3600 * 1000);
  onTestFinished(() => vi.useRealTimers());
  await pruneLanes(await openRepo(makeRepo()));
  expect(existsSync(repo.home)).toBe(false);
});
