import { cp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { inBatches } from "../../../core/lists.ts";
import { hashOf } from "../../../store/hash.ts";
import { kindOnDisk } from "../../git/obstacles.ts";
import { fields } from "../../git/run.ts";
import { removeTree, runProgram } from "../files.ts";
import type { Installed, Made, Slot } from "../slot.ts";

type Kind = "dependencies" | "outputs";

const DEPENDENCIES = /(^|\/)(node_modules|\.?venv|vendor|\.yarn)(\/|$)/;
/** Tools write here in ordinary use. */
const CACHE = /\/(__pycache__|node_modules\/\.(cache|vite|vite-temp|vitest|tmp))\/|\.tsbuildinfo$/;

/** Notes how set-up left these paths. Built files are copied too: any build changes them, and installing is slow. */
export async function recordMade(slot: Slot, key: string, paths: string[]): Promise<Installed> {
  const outputs = paths.filter((path) => !DEPENDENCIES.test(path));
  await removeTree(pristine(slot));
  await copyAll(outputs, slot.dir, pristine(slot));
  const dependencies = paths.filter((path) => DEPENDENCIES.test(path));
  return {
    key,
    dependencies: await seal(slot, "dependencies", dependencies),
    outputs: await seal(slot, "outputs", outputs),
  };
}

export function dependenciesAreIntact(slot: Slot, { dependencies }: Installed): Promise<boolean> {
  return isUntouched(slot, "dependencies", dependencies);
}

/** Puts back what set-up built. No link may lie on the way to it, so the lane's files are synced first. */
export async function restoreOutputs(slot: Slot, installed: Installed): Promise<void> {
  if (await isUntouched(slot, "outputs", installed.outputs)) return;
  const { paths } = installed.outputs;
  await Promise.all(paths.map((path) => removeTree(join(slot.dir, path))));
  await copyAll(paths, pristine(slot), slot.dir);
  slot.update({ installed: { ...installed, outputs: await seal(slot, "outputs", paths) } });
}

function pristine(slot: Slot): string {
  return join(slot.records, "outputs");
}

function stampOf(slot: Slot, kind: Kind): string {
  return join(slot.records, `${kind}.stamp`);
}

async function copyAll(paths: string[], from: string, to: string): Promise<void> {
  const options = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true };
  for (const path of paths) await cp(join(from, path), join(to, path), options);
}

async function seal(slot: Slot, kind: Kind, paths: string[]): Promise<Made> {
  await writeFile(stampOf(slot, kind), kind);
  return { paths, fingerprint: await fingerprint(slot, paths) };
}

async function isUntouched(slot: Slot, kind: Kind, made: Made): Promise<boolean> {
  if (made.paths.some((path) => ["absent", "blocked"].includes(kindOnDisk(slot.dir, path)))) return false;
  const stamp = stampOf(slot, kind);
  // No command can set back a file's ctime. But it also moves when pnpm or uv link the file into another lane.
  const isChanged = ["-cnewer", stamp, "(", "-links", "1", "-o", "-newer", stamp, ")"];
  const [changed, names] = await Promise.all([find(slot, made.paths, isChanged), fingerprint(slot, made.paths)]);
  if (names !== made.fingerprint || !changed.every((path) => CACHE.test(path))) return false;
  await Promise.all(changed.map((path) => removeTree(join(slot.dir, path))));
  return true;
}

/** Of the names alone, to notice a removal. */
async function fingerprint(slot: Slot, paths: string[]): Promise<string> {
  const names = (await find(slot, paths, [])).filter((path) => !CACHE.test(path));
  return hashOf(names.sort().join("\0"), 64);
}

async function find(slot: Slot, paths: string[], tests: string[]): Promise<string[]> {
  const found: string[][] = [];
  for (const batch of inBatches(paths, 500)) {
    const roots = batch.map((path) => `./${path}`);
    const args = [...roots, "!", "-type", "d", ...tests, "-print0"];
    found.push(fields((await runProgram("find", args, { cwd: slot.dir, maxBuffer: Infinity })).stdout));
  }
  return found.flat();
}
