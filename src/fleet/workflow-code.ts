// Temporal runs a workflow from a bundle, which takes seconds to make. So one is kept for each version of its sources.
import { mkdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import writeFileAtomic from "write-file-atomic";
import { textIn } from "../store/files.ts";
import { hashOf } from "../store/hash.ts";
import { stateHome } from "../store/home.ts";
import { manifestIn } from "../store/optional.ts";
import { loadSdk } from "./sdk.ts";

export async function workflowCode(): Promise<string> {
  const { bundle, workflowPackage } = loadSdk();
  const source = fileURLToPath(new URL("./workflow.js", import.meta.url));
  const key = hashOf(`${manifestIn(workflowPackage).version}\n${await readFile(source, "utf8")}`);
  const file = join(stateHome(), "workflows", `${key}.js`);
  const kept = textIn(file);
  if (kept) return kept;
  const code = await bundle(source);
  await mkdir(dirname(file), { recursive: true });
  await writeFileAtomic(file, code);
  return code;
}
