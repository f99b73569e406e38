import { posix } from "node:path";
import { ancestors } from "../../git/paths.ts";
import type { Repo } from "../../git/repo.ts";
import type { Registry } from "../../types.ts";
import type { Layout } from "../layout.ts";
import { node } from "./node.ts";
import type { Ecosystem, Project, SetupCommand } from "./project.ts";
import { python } from "./python.ts";

const go: Ecosystem = {
  manifests: ["go.mod"],
  lockfiles: ["go.sum"],
  registry: "go",
  install: async () => "go mod download",
};
const cargo: Ecosystem = {
  manifests: ["Cargo.toml"],
  lockfiles: ["Cargo.lock"],
  install: async (project) => (project.has("Cargo.lock") ? "cargo fetch --locked" : "cargo fetch"),
};

export const ECOSYSTEMS: Ecosystem[] = [node, python, go, cargo];

export function needsCredentials({ registry }: Ecosystem, lent: Registry[]): boolean {
  return registry !== undefined && lent.includes(registry);
}

const NOT_THE_PRODUCT =
  /(^|\/)(\.[^/]*|_*(tests?|testdata|fixtures?|examples?|samples?|demos?|docs?|templates?|bench(marks?)?|vendor|third[_-]party|node_modules)_*)(\/|$)/i;

export function projectAt(repo: Repo, layout: Layout, folder: string): Project {
  return {
    has(name) {
      const path = posix.join(folder, name);
      return (
        layout.entries.has(path) ||
        (!name.includes(".") && [...layout.entries.keys()].some((file) => file.startsWith(`${path}/`)))
      );
    },
    read: async (name) => (await repo.readFile(layout.commit, posix.join(folder, name))) ?? "",
  };
}

/** The install commands for the projects at the root, and up to two folders below it. */
export async function detectSetup(repo: Repo, layout: Layout, lent: Registry[] = []): Promise<SetupCommand[]> {
  const submodules = new Set(layout.submodules.map(({ path }) => path));
  const below = new Set([...layout.entries.keys()].flatMap((path) => ancestors(path).slice(0, 2)));
  const isOurs = (folder: string) => ![...ancestors(folder), folder].some((path) => submodules.has(path));
  const folders = [".", ...[...below].filter((folder) => !NOT_THE_PRODUCT.test(folder) && isOurs(folder))];
  const steps: SetupCommand[] = [];
  for (const ecosystem of ECOSYSTEMS) {
    const { manifests, lockfiles, install, apart } = ecosystem;
    const installed = new Set<string>();
    for (const folder of folders) {
      const project = projectAt(repo, layout, folder);
      const isMember = [".", ...ancestors(folder)].some((outer) => installed.has(outer));
      const standsAlone = !isMember || (!folder.includes("/") && lockfiles.some(project.has));
      const command = standsAlone && manifests.some(project.has) && (await install(project));
      if (!command) continue;
      installed.add(folder);
      const anonymous = !needsCredentials(ecosystem, lent);
      // Agents can write install scripts, so those run after the download, and without its credentials.
      const [first, second] = (!anonymous && (await apart?.(command, project))) || [command];
      steps.push({ command: first, cwd: folder, anonymous });
      if (second) steps.push({ command: second, cwd: folder, anonymous: true });
    }
  }
  return steps;
}
