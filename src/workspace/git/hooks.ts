// Installs the guard on progress marks, and never changes a hook that is there.
import { existsSync, lstatSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { quote } from "../../core/shell.ts";
import { CLI } from "../../store/home.ts";
import { isWithin } from "../sandbox/paths.ts";
import type { Repo } from "./repo.ts";
import { fields } from "./run.ts";

export type Hook = { status: "installed" | "present"; path: string } | { status: "refused"; reason: string };

/** It passes where Slipway is not installed, since a hook in the project's files reaches the whole team. */
export const GUARD_LINE = "if command -v slipway >/dev/null; then slipway guard || exit 1; fi";
/** Each sees what is staged, can stop the commit, and is skipped by `--no-verify`. */
const HOOKS = ["pre-commit", "commit-msg"];

export async function installGuard(repo: Repo): Promise<Hook> {
  const folder = await hooksFolder(repo);
  const isPrivate = isWithin(folder, repo.gitDir);
  if (!isPrivate && !isWithin(folder, repo.root))
    return { status: "refused", reason: `core.hooksPath is ${folder}, which other repositories may share.` };
  const paths = HOOKS.map((name) => join(folder, name));
  const present = paths.find((path) => existsSync(path) && readFileSync(path, "utf8").includes("slipway guard"));
  if (present) return { status: "present", path: present };
  const path = paths.find((one) => !lstatSync(one, { throwIfNoEntry: false }));
  if (!path) return { status: "refused", reason: `${folder} has ${HOOKS.join(" and ")} hooks of your own.` };

  // Editors start git with a short PATH, so a hook that stays on this machine names the program in full.
  const node = process.execPath;
  const direct = `if [ -x ${quote(node)} ] && [ -f ${quote(CLI)} ]; then exec ${quote(node, CLI)} guard; fi`;
  const lines = ["#!/bin/sh", "# Stops commits that change progress marks by hand.", isPrivate && direct, GUARD_LINE];
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, `${lines.filter(Boolean).join("\n")}\n`, { mode: 0o755, flag: "wx" });
  return { status: "installed", path };
}

async function hooksFolder(repo: Repo): Promise<string> {
  const args = ["config", "-z", "--show-scope", "--type=path", "--get-all", "core.hooksPath"];
  const found = fields(await repo.git(args));
  // Scopes and values alternate. The value of scope `command` is Slipway's own, which turns hooks off.
  const set = found.findLast((_, index) => index % 2 === 1 && found[index - 1] !== "command");
  const folder = set ? resolve(repo.root, set) : join(repo.gitDir, "hooks");
  // Husky writes this folder anew at each install, and calls the hooks beside it.
  return folder.endsWith("/.husky/_") ? dirname(folder) : folder;
}
