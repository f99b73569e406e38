import { lstatSync, readFileSync } from "node:fs";
import { isAbsolute, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import type { Diagnostic } from "../../../core/evidence.ts";

const MESSAGE_LIMIT = 4000;
const FRAME = /(?:^|[\s(])((?:file:\/\/)?[^\s():]{1,1000}\.\w{1,8})(?:\?[^\s():]{0,100})?:(\d+)(?::(\d+))?/g;

/** Turns what a tool printed into text and paths that are the same in every lane. */
export class Paths {
  readonly root: string;
  /** Where the tool ran. */
  readonly cwd: string;

  constructor(root: string, cwd = ".") {
    this.root = root;
    this.cwd = resolve(root, cwd);
  }

  /** Relative to the repository's root. */
  file(path: string): string {
    return relative(this.root, resolve(this.cwd, path.startsWith("file:///") ? fileURLToPath(path) : path));
  }

  /** Whether a path, relative to the root, is a file of the project's own. */
  has(file: string): boolean {
    if (file.startsWith("../") || isAbsolute(file) || file.split("/").includes("node_modules")) return false;
    try {
      return lstatSync(resolve(this.root, file)).isFile();
    } catch {
      return false;
    }
  }

  read(file: string): string {
    return this.has(file) ? readFileSync(resolve(this.root, file), "utf8") : "";
  }

  text(text: string): string {
    return stripVTControlCharacters(text)
      .replaceAll(`file://${this.root}/`, "")
      .replaceAll(`${this.root}/`, "")
      .replaceAll(this.root, ".");
  }

  message(text: string): string {
    return this.text(text).trim().slice(0, MESSAGE_LIMIT);
  }

  /** An error's message without its stack, at the first frame that is the project's own. */
  failure(text: string, file?: string): Diagnostic {
    const plain = stripVTControlCharacters(text);
    const lines = plain.split("\n");
    const isFrame = (line: string) => /^\s+at \S/.test(line);
    const message = this.message(lines.filter((line) => !isFrame(line)).join("\n")) || "It failed with no message.";
    const frames = [...lines.filter(isFrame), plain].join("\n").replaceAll(`file://${this.root}`, this.root);
    for (const [, path = "", line, column] of frames
      .replaceAll(this.root, relative(this.cwd, this.root) || ".")
      .matchAll(FRAME)) {
      const found = this.file(path.replace("file://", ""));
      if (this.has(found))
        return { message, file: found, line: Number(line), column: column ? Number(column) : undefined };
    }
    return { message, file };
  }
}
