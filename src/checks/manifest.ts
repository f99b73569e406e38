import { posix } from "node:path";
import * as z from "zod";
import { parseJson } from "../core/json.ts";
import type { Tree } from "./tree.ts";

const names = z.record(z.string(), z.unknown()).catch({});
const folders = z.array(z.string());
const shape = z.looseObject({
  scripts: names,
  dependencies: names,
  devDependencies: names,
  workspaces: z.union([folders, z.object({ packages: folders }).transform(({ packages }) => packages)]).catch([]),
  packageManager: z.string().optional().catch(undefined),
});

export type Manifest = z.infer<typeof shape>;

/** A folder's package.json. One that is missing or broken says nothing: set-up reports it. */
export async function readManifest(read: Tree["read"], dir = "."): Promise<Manifest> {
  const text = (await read(posix.join(dir, "package.json"))) ?? "";
  return shape.safeParse(parseJson(text.trim())).data ?? shape.parse({});
}
