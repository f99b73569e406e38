import type { Task } from "../core/work.ts";
import type { Document, Edit } from "./document.ts";
import type { Backlog, Marks } from "./types.ts";

/** Reads a document, or returns nothing if it is in another format. Throws `Damage` where it cannot go on. */
export type Format = (document: Document) => Reading | undefined;

export interface Reading extends Pick<Backlog, "format" | "entry">, Partial<Omit<Backlog, "format" | "entry">> {
  entries: Entry[];
  /** The edits that write progress back. A format without marks has none. */
  mark?: (progress: Progress) => Edit[];
}

/** A top-level item, as the file has it. */
export interface Entry {
  id: string;
  line: number;
  done: boolean;
  /** Its other progress fields, where they are set. */
  record?: string;
}

export interface Progress {
  criterion(id: string): Marks["criteria"][number] | undefined;
  /** True if it is finished, false if one of its criteria failed, and otherwise nothing: its mark stays. */
  task(task: Task): boolean | undefined;
}
