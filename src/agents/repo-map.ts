import { posix } from "node:path";
import { groupBy } from "../core/lists.ts";

const MAX_FOLDERS = 40;
const TOP_FILES = 25;
/** A small folder is listed whole; of a large one, a few names show its pattern. */
const WHOLE_FOLDER = 10;
const SAMPLE = 3;

/** A few lines on what is where, so that an agent explores less. The shallowest folders are kept. */
export function repoMap(files: string[]): string {
  const folders = groupBy(
    files.filter((file) => !file.startsWith(".slipway/")),
    posix.dirname,
  );
  if (folders.size === 0) return "The repository is empty.";
  const depth = (folder: string): number => (folder === "." ? 0 : folder.split("/").length);
  const shown = [...folders].sort(([a], [b]) => depth(a) - depth(b)).slice(0, MAX_FOLDERS);
  const lines = shown.map(([folder, names]) => {
    const most = folder === "." ? TOP_FILES : names.length <= WHOLE_FOLDER ? WHOLE_FOLDER : SAMPLE;
    const sample = names.slice(0, most).map((file) => posix.basename(file));
    return `${folder}/: ${sample.join(" ")}${names.length > most ? ` (+${names.length - most})` : ""}`;
  });
  const rest = folders.size - shown.length;
  return [...lines.sort(), ...(rest > 0 ? [`(+${rest} deeper folders)`] : [])].join("\n");
}
