import { parse } from "jsonc-parser";
import type { Ecosystem, Project, SetupCommand } from "./project.ts";

const LOCKED_BY = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
  "npm-shrinkwrap.json": "npm",
};

const NPM = "--no-audit --no-fund --include=dev";
/** For each manager: with a lockfile, and without. */
const INSTALL: Record<string, [string, string]> = {
  npm: [`npm ci --prefer-offline ${NPM}`, `npm install --no-package-lock ${NPM}`],
  pnpm: ["pnpm install --frozen-lockfile", "pnpm install --no-lockfile"],
  yarn: ["yarn install --frozen-lockfile --non-interactive", "yarn install --no-lockfile --non-interactive"],
  berry: ["yarn install --immutable", "yarn install --no-immutable"],
  bun: ["bun install --frozen-lockfile", "bun install --no-save"],
};

const WANTS_INSTALL = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies", "workspaces"];
const INSTALL_SCRIPTS = ["preinstall", "install", "postinstall", "prepare"];

export const node: Ecosystem = {
  manifests: ["package.json"],
  lockfiles: Object.keys(LOCKED_BY),
  async install(project) {
    const manifest = parse(await project.read("package.json")) ?? {};
    const hasWork =
      WANTS_INSTALL.some((key) => Object.keys(manifest[key] ?? {}).length > 0) ||
      INSTALL_SCRIPTS.some((name) => manifest.scripts?.[name]) ||
      project.has("pnpm-workspace.yaml");
    if (!hasWork) return undefined;
    const locking = Object.entries(LOCKED_BY).flatMap(([file, manager]) => (project.has(file) ? [manager] : []));
    const declared = /^(npm|pnpm|yarn|bun)@/.exec(manifest.packageManager)?.[1];
    const manager = declared ?? locking[0] ?? (project.has("pnpm-workspace.yaml") ? "pnpm" : "npm");
    const flavour = manager === "yarn" && (await isBerry(project)) ? "berry" : manager;
    return INSTALL[flavour]?.[locking.includes(manager) ? 0 : 1];
  },
};

/** Agents can write install scripts, so npm downloads with the user's token, and then runs scripts without it. */
export async function withScriptsApart(step: SetupCommand, project: Project): Promise<SetupCommand[]> {
  if (!step.command.startsWith("npm ")) return [step];
  // A dependency from git is built while it is fetched.
  const lockfile = (await project.read("npm-shrinkwrap.json")) || (await project.read("package-lock.json"));
  if (lockfile.includes('"resolved": "git')) return [step];
  const prepare = 'test "$(npm config get ignore-scripts)" = true || npm run prepare --if-present';
  return [
    // Some versions run the `prepare` of a linked package in spite of --ignore-scripts.
    { ...step, command: `${step.command} --ignore-scripts --script-shell=true` },
    { ...step, command: `npm rebuild && { ${prepare}; }`, anonymous: true },
  ];
}

export async function isBerry(project: Project): Promise<boolean> {
  if (project.has(".yarnrc.yml") || /^__metadata:/m.test(await project.read("yarn.lock"))) return true;
  return /^yarn@(?!1\.)/.test(parse(await project.read("package.json"))?.packageManager);
}
