import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Check } from "../../core/evidence.ts";
import type { Edit } from "../../workspace/git/overlay.ts";
import type { Lab, Observed } from "./lab.ts";
import { testFilesOf } from "./new-tests.ts";
import { parseSettings } from "./settings.ts";
import { isNodeLockPath } from "./test-files.ts";
import { settingsEdits, type Work } from "./work.ts";

/** Some tasks' tests, on the code as it was without them. */
export class RedRun {
  readonly #lab: Lab;
  readonly #base: string;
  readonly #works: Work[];
  readonly #runs = new Map<string, Promise<Observed>>();
  #commit: Promise<string> | undefined;

  constructor(lab: Lab, base: string, works: Work[]) {
    this.#lab = lab;
    this.#base = base;
    this.#works = works;
  }

  /** Just the changed test files, where the runner can be told which. */
  narrowed(check: Check): Promise<Observed> {
    const files = this.#works.flatMap(testFilesOf);
    return this.#run(check, files.length > 0 ? files : undefined);
  }

  whole(check: Check): Promise<Observed> {
    return this.#run(check, undefined);
  }

  #run(check: Check, only: string[] | undefined): Promise<Observed> {
    this.#commit ??= this.#lab.bench.repo.overlay(this.#base, this.#works.flatMap(testEdits));
    const key = `${Boolean(only)} ${check.name}`;
    const run = this.#runs.get(key) ?? this.#commit.then((commit) => this.#lab.runOne(commit, check, { only }));
    this.#runs.set(key, run);
    return run;
  }
}

/** A work's tests, with what they need to run: a test that is red for want of its runner proves nothing. */
function testEdits(work: Work): Edit[] {
  const from = work.entry.commit;
  const edits = new Map<string, Edit>(work.tests.map(({ path }) => [path, { path, from }]));
  for (const edit of settingsEdits(work, "tests", "after")) edits.set(edit.path, edit);
  const manifests = work.files.filter(({ path }) => basename(path) === "package.json");
  const changed = (key: string) =>
    manifests.filter(
      ({ path, before, after }) =>
        !isDeepStrictEqual(parseSettings(path, before)[key], parseSettings(path, after)[key]),
    );
  const isNew = manifests.some(({ path, status }) => status === "added" && edits.has(path));
  if (!isNew && (changed("devDependencies").length === 0 || changed("dependencies").length > 0))
    return [...edits.values()];

  for (const { path, before, after } of changed("devDependencies")) {
    const edit = edits.get(path);
    if (before === undefined || after === undefined) continue;
    const manifest = parseSettings(path, edit && "content" in edit ? edit.content.toString() : before);
    const { devDependencies } = parseSettings(path, after);
    edits.set(path, { path, content: `${JSON.stringify({ ...manifest, devDependencies }, null, 2)}\n` });
  }
  for (const { path } of work.files) if (isNodeLockPath(path)) edits.set(path, { path, from });
  return [...edits.values()];
}
