import { existsSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../core/errors.ts";
import { isShareable } from "../store/inside.ts";
import { readTextFile } from "../store/read-file.ts";
import { parseRoadmap, type Roadmap } from "./roadmap.ts";

/** Under `.slipway/`. */
export const ROADMAP = "roadmap.md";

export interface RoadmapFile extends Roadmap {
  /** Relative to the root. */
  file: string;
}

/** From the checkout, where no agent can write. */
export function findRoadmap(root: string): RoadmapFile | undefined {
  const file = roadmapPath(root);
  return file === undefined ? undefined : { ...parseRoadmap(Buffer.from(readOwn(root, file)), file), file };
}

export function roadmapPath(root: string): string | undefined {
  return [`.slipway/${ROADMAP}`, `.dev/${ROADMAP}`].find((name) => existsSync(join(root, name)));
}

/** A file of the project's that is bound for a prompt. */
export function readOwn(root: string, file: string): string {
  if (!isShareable(root, join(root, file)))
    throw new UsageError(`${file} is a link to a secret, or out of the project.`, "Copy the file in.");
  return readTextFile(join(root, file));
}
