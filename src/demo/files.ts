import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../store/home.ts";

/** `start` is the project before the run. Each other folder holds what one task adds. */
export function demoFolder(name: string): string {
  return join(packageRoot, "src", "demo", "files", name);
}

/** As `[path, text]`, sorted by path. */
export function demoFiles(name: string): Array<[string, string]> {
  const folder = demoFolder(name);
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  return paths
    .filter((path) => statSync(join(folder, path)).isFile())
    .map((path) => [path, readFileSync(join(folder, path), "utf8")]);
}
