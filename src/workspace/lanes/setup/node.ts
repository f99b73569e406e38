import { parse } from "jsonc-parser";
import { lockingManagers, NODE_LOCKFILES, nodeManager } from "../../../core/package-managers.ts";
import type { Ecosystem, Project } from "./project.ts";

const NPM = "--no-audit --no-fund --include=dev";
/** For each manager: with a lockfile, and without. */
const INSTALL: Record<string, [string, string]> = {
  npm: [`npm ci --prefer-offline ${NPM}`, `npm install --no-package-lock ${NPM}`],
  pnpm: ["pnpm install --frozen-lockfile", "pnpm install --no-lockfile"],
  yarn: ["yarn install --frozen-lockfile --non-interactive", "yarn install --no-lockfile --non-interactive"],
  berry: ["yarn install --immutable", "yarn install --no-immutable"],
  bun: ["bun install --frozen-lockfile", "bun install --no-save"],
};

// A pnpmfile and Yarn 1's `yarn-path` are the project's code too.
const PNPM_QUIET = "--ignore-scripts --ignore-pnpmfile";
const YARN_QUIET = "YARN_IGNORE_PATH=1 yarn install --ignore-scripts --non-interactive";
const BERRY_QUIET = "yarn install $(yarn --version | grep -q '^2[.]' && echo --skip-builds || echo --mode=skip-build)";
/** The same, for filling the cache alone. */
const DOWNLOAD: Record<string, [string, string]> = {
  pnpm: [`pnpm fetch ${PNPM_QUIET}`, `pnpm install --no-frozen-lockfile ${PNPM_QUIET}`],
  yarn: [`${YARN_QUIET} --frozen-lockfile`, YARN_QUIET],
  berry: [`${BERRY_QUIET} --immutable`, `${BERRY_QUIET} --no-immutable`],
  bun: ["bun install --ignore-scripts --frozen-lockfile", "bun install --ignore-scripts"],
};

const WANTS_INSTALL = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies", "workspaces"];
const INSTALL_SCRIPTS = ["preinstall", "install", "postinstall", "prepare"];

export const node: Ecosystem = {
  manifests: ["package.json"],
  lockfiles: Object.keys(NODE_LOCKFILES),
  registry: "npm",
  async install(project) {
    const manifest = parse(await project.read("package.json")) ?? {};
    const hasWork =
      WANTS_INSTALL.some((key) => Object.keys(manifest[key] ?? {}).length > 0) ||
      INSTALL_SCRIPTS.some((name) => manifest.scripts?.[name]) ||
      project.has("pnpm-workspace.yaml");
    if (!hasWork) return undefined;
    const { flavour, isLocked } = await managerOf(project);
    return INSTALL[flavour]?.[isLocked ? 0 : 1];
  },
  async apart(command, project) {
    const { flavour, isLocked } = await managerOf(project);
    const download = DOWNLOAD[flavour]?.[isLocked ? 0 : 1];
    if (!download) return npmApart(command, project);
    // An unlocked download leaves a lockfile. With that and a warm cache, the install needs no registry.
    const fromCache = command.replace("--no-lockfile", flavour === "pnpm" ? "--no-frozen-lockfile" : "--pure-lockfile");
    return [download, `rm -rf node_modules && ${fromCache}${flavour === "berry" ? "" : " --prefer-offline"}`];
  },
};

async function managerOf(project: Project): Promise<{ flavour: string; isLocked: boolean }> {
  const manager = nodeManager(project.has, parse(await project.read("package.json"))?.packageManager) ?? "npm";
  const flavour = manager === "yarn" && (await isBerry(project)) ? "berry" : manager;
  return { flavour, isLocked: lockingManagers(project.has).includes(manager) };
}

async function npmApart(command: string, project: Project): Promise<[string, string] | undefined> {
  // A dependency from git is built while it is fetched.
  const lockfile = (await project.read("npm-shrinkwrap.json")) || (await project.read("package-lock.json"));
  if (lockfile.includes('"resolved": "git')) return undefined;
  const prepare = 'test "$(npm config get ignore-scripts)" = true || npm run prepare --if-present';
  // Some versions run the `prepare` of a linked package in spite of --ignore-scripts.
  return [`${command} --ignore-scripts --script-shell=true`, `npm rebuild && { ${prepare}; }`];
}

export async function isBerry(project: Project): Promise<boolean> {
  if (project.has(".yarnrc.yml") || /^__metadata:/m.test(await project.read("yarn.lock"))) return true;
  return /^yarn@(?!1\.)/.test(parse(await project.read("package.json"))?.packageManager);
}
