import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./install.mjs";

/** The licence of each package in a bundle, from esbuild's metafile. */
export function licences({ inputs }) {
  const folders = Object.keys(inputs).flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  const texts = [...new Set(folders)].map((folder) => {
    const file = readdirSync(join(root, folder)).find((name) => /^licen[cs]e/i.test(name));
    return `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(join(root, folder, file), "utf8")}`;
  });
  // A browser turns CRLF into LF before it checks a script against its hash.
  return texts.join("\n").replaceAll("\r", "");
}
