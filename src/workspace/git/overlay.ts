import { stripVTControlCharacters } from "node:util";
import { unique } from "../../core/lists.ts";
import { differences, type Entry, listEntries } from "./objects.ts";
import { within } from "./paths.ts";
import type { Repo } from "./repo.ts";

export type Edit = { path: string; from: string } | { path: string; content: string | Buffer };

/** With neither `entry` nor `content`, the path is removed. */
export interface Write {
  path: string;
  entry?: Entry;
  content?: string | Buffer;
  mode?: string;
}

export async function overlay(repo: Repo, base: string, edits: Edit[], message: string): Promise<string> {
  const copies = edits.filter((edit) => "from" in edit);
  const texts = edits.filter((edit) => "content" in edit);
  const [entries, ...copied] = await Promise.all([
    texts.length > 0 ? listEntries(repo, base) : undefined,
    ...unique(copies.map((edit) => edit.from)).map(async (from) => {
      const wanted = within(copies.filter((edit) => edit.from === from).map((edit) => edit.path));
      const changed = (await differences(repo, base, from)).filter(({ path }) => wanted(path));
      return changed.map(({ path, after }) => ({ path, entry: after }));
    }),
  ]);
  const written = texts.map((edit) => ({
    ...edit,
    mode: entries?.get(edit.path)?.mode === "100755" ? "100755" : undefined,
  }));
  return writeCommit(repo, { parent: base, message, writes: [...copied.flat(), ...written] });
}

/** Makes a commit with one process and no index. It starts from `tree`, or else from its parent's files. */
export function writeCommit(
  repo: Repo,
  commit: { parent: string; tree?: string; message: string; writes: Write[] },
): Promise<string> {
  const { name, email } = repo.settings.identity;
  const committer = `${name.replace(/[<>]/g, "")} <${email.replace(/[<>]/g, "")}>`;
  const stream = [
    `commit refs/slipway/unused\nmark :1\ncommitter ${committer} now\n`,
    ...data(commitMessage(commit.message)),
    `from ${commit.parent}^0\n`,
    commit.tree ? `M 040000 ${commit.tree} ""\n` : "",
    // Removals come first, as a file may give way to a folder of the same name.
    ...commit.writes.filter(isRemoval).map(({ path }) => `D ${quote(path)}\n`),
    ...commit.writes.flatMap(({ path, entry, content, mode = "100644" }) => {
      if (content !== undefined) return [`M ${mode} inline ${quote(path)}\n`, ...data(content)];
      return entry ? [`M ${entry.mode} ${entry.oid} ${quote(path)}\n`] : [];
    }),
    // A branch that is reset to nothing is never written.
    "\nget-mark :1\nreset refs/slipway/unused\n\ndone\n",
  ];
  const input = Buffer.concat(stream.map((part) => Buffer.from(part)));
  return repo.git(["fast-import", "--quiet", "--done", "--date-format=now"], { input });
}

/** `git log` prints a message as it is, so what could steer a terminal is left out. */
export function commitMessage(text: string): string {
  return `${stripVTControlCharacters(text)
    .replace(/(?![\n\t])\p{Cc}/gu, "")
    .trimEnd()}\n`;
}

function isRemoval(write: Write): boolean {
  return !write.entry && write.content === undefined;
}

function data(content: string | Buffer): Array<string | Buffer> {
  return [`data ${Buffer.byteLength(content)}\n`, content, "\n"];
}

function quote(path: string): string {
  if (path.split("/").some((part) => /^(|\.|\.\.|\.git)$/i.test(part))) {
    throw new Error(`${JSON.stringify(path)} is not a path inside the repository.`);
  }
  return `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}
