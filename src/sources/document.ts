import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { decodeText } from "../store/text.ts";
import { Damage, MAX_BYTES, MAX_PARTS, tooLarge, tooMany } from "./limits.ts";

export const LINE_END = /\r\n?|\n/g;

/** Replaces the text between two offsets. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** A source file's text, with its line ends as they were saved. */
export class Document {
  readonly name: string;
  readonly text: string;
  /** The offset at which each line starts. */
  readonly starts: Uint32Array;
  readonly #encoding: ReturnType<typeof getBOMEncoding>;

  constructor(bytes: Uint8Array, name: string) {
    if (bytes.length > MAX_BYTES) throw tooLarge();
    this.name = name;
    this.text = decodeText(bytes);
    this.#encoding = getBOMEncoding(bytes);
    this.starts = lineStarts(this.text);
    // Text that does not encode back to the same bytes was misread, and marking it would spoil the file.
    const misread = this.edited([]).equals(bytes) ? this.text.indexOf("\0") : this.text.indexOf("\uFFFD");
    if (misread >= 0) {
      const message = "The file is not text in UTF-8, or in UTF-16 with a byte order mark. Save it as UTF-8.";
      throw new Damage(message, this.lineAt(misread));
    }
  }

  get lineEnd(): string {
    return /\r\n?|\n/.exec(this.text)?.[0] ?? "\n";
  }

  /** Lines count from 1. */
  lineAt(offset: number): number {
    let [low, high] = [0, this.starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.starts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  /** The file with these edits, in the encoding that it came in. */
  edited(edits: Edit[]): Buffer {
    let text = this.#encoding ? "\uFEFF" : "";
    let from = 0;
    for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
      text += this.text.slice(from, edit.start) + edit.text;
      from = edit.end;
    }
    text += this.text.slice(from);
    if (this.#encoding === "utf-16be") return Buffer.from(text, "utf16le").swap16();
    return Buffer.from(text, this.#encoding ?? "utf-8");
  }
}

function lineStarts(text: string): Uint32Array {
  // The part that is never written takes no memory.
  const starts = new Uint32Array(Math.min(text.length + 1, MAX_PARTS));
  const ends = new RegExp(LINE_END);
  let lines = 1;
  for (; ends.test(text); lines += 1) {
    if (lines === MAX_PARTS) throw tooMany("lines", MAX_PARTS);
    starts[lines] = ends.lastIndex;
  }
  return starts.subarray(0, lines);
}

/** Makes a view of a document that is built once, however many formats look at it. */
export function view<View>(build: (document: Document) => View): (document: Document) => View {
  const built = new WeakMap<Document, View>();
  return (document) => {
    if (!built.has(document)) built.set(document, build(document));
    return built.get(document) as View;
  };
}
