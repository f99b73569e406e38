import { existsSync, lstatSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { UsageError } from "../core/errors.ts";
import { staysInside } from "./inside.ts";

/** Writes a Markdown file under `.slipway/`. Other text that was there is kept, and the name of its copy is given. */
export function writeOwnFile(root: string, file: string, text: string): string | undefined {
  const path = join(root, ".slipway", file);
  let folder = dirname(path);
  while (!existsSync(folder)) folder = dirname(folder);
  if (!staysInside(root, folder))
    throw new UsageError(`${folder} is a link out of the project.`, "Make it a real folder.");
  mkdirSync(dirname(path), { recursive: true });
  const earlier = lstatSync(path, { throwIfNoEntry: false });
  if (earlier?.isFile() && readFileSync(path, "utf8") === text) return undefined;
  const kept = earlier && freeCopy(root, file);
  // Moved and not copied, so that a link is never written through.
  if (kept) renameSync(path, join(root, kept));
  writeFileAtomic.sync(path, text);
  return kept;
}

function freeCopy(root: string, file: string): string {
  for (let number = 1; ; number += 1) {
    const name = join(".slipway", file.replace(/\.md$/, `.${number}.md`));
    if (!lstatSync(join(root, name), { throwIfNoEntry: false })) return name;
  }
}
