import { z } from "zod";
import type { Tree } from "../tree.ts";

const names = z.record(z.string(), z.string()).catch({});
const shape = z.looseObject({ scripts: names, dependencies: names, devDependencies: names });

export type Manifest = z.infer<typeof shape>;

/** A package.json. One that is missing or broken says nothing: the checks report it. */
export async function readManifest(tree: Tree, path = "package.json"): Promise<Manifest> {
  try {
    return shape.parse(JSON.parse(((await tree.read(path)) ?? "{}").trim()));
  } catch {
    return shape.parse({});
  }
}
