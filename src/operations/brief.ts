// Opens the run that turns raw notes into a brief.

import { existsSync, realpathSync } from "node:fs";
import { basename, relative, resolve } from "node:path";
import { FRAME, REFINE } from "../core/brief.ts";
import type { Errand } from "../core/errands.ts";
import { UsageError } from "../core/errors.ts";
import type { Happening } from "../core/events.ts";
import { unique } from "../core/lists.ts";
import { fenced, paragraphs, section } from "../core/prompt-parts.ts";
import type { RunState } from "../core/state.ts";
import { clip, slug } from "../core/text.ts";
import type { OpenedRun, RunOptions } from "../engine/begin-run.ts";
import { openKeyed } from "../engine/keyed-run.ts";
import { readTextFile } from "../store/read-file.ts";
import type { Repo } from "../workspace/git/repo.ts";

const MAX_NOTES = 180_000;

export interface BriefInput extends RunOptions {
  /** Text files, looked for from the current folder and then in the project. */
  files: string[];
  /** Begin another run, even if one with these files is open. */
  new?: boolean;
}

export interface Notes {
  paths: string[];
  text: string;
}

/** It changes nothing, and `root` need not exist. */
export function readNotes(root: string, files: string[]): Notes {
  const found = files.map((file) => [resolve(file), resolve(root, file)].find((path) => existsSync(path)) ?? file);
  let room = MAX_NOTES;
  const texts = unique(found).map((path) => {
    const text = readTextFile(path);
    if (text.includes("\0")) throw new UsageError(`${path} is not text.`, "Save it as plain text or Markdown.");
    room -= text.length;
    if (room < 0) throw new UsageError(`The notes are over ${MAX_NOTES} characters.`, "Brief one feature at a time.");
    return text.trim() && section(`Notes: ${basename(path)}`, fenced(text));
  });
  const text = paragraphs(...texts);
  if (!text) throw new UsageError("There is nothing in the notes.", "Name one or more text files.");
  return { paths: unique(found.map((path) => realpathSync(path))), text };
}

export function openBrief(repo: Repo, { paths, text }: Notes, options: Omit<BriefInput, "files">): Promise<OpenedRun> {
  const title = clip(basename(paths[0] as string).replace(/(?<=.)\.\w+$/, ""), 100);
  const name = `briefs/${slug(title, "brief")}`;
  const errands: Errand[] = [
    { id: FRAME, role: "briefer", prompt: text, file: `${name}.draft.md` },
    { id: REFINE, role: "brief-refiner", prompt: text, file: `${name}.md`, after: [FRAME] },
  ];
  const opening: Happening[] = [{ type: "errands.added", errands }];
  const news = (state: RunState): Happening[] => {
    if (state.errands.get(FRAME)?.errand.prompt === text) return [];
    const late = "The notes have changed since the brief was approved. Use `slipway revise`, or --new for another run.";
    return state.brief ? opening : [{ type: "note", text: late }];
  };
  const key = `brief:${paths.map((path) => relative(repo.root, path)).sort()}`;
  return openKeyed(repo, { source: { key, title, taken: [] }, opening, news }, options);
}
