// The optional programs that scripts/install-*-tools.sh install. A test file that imports this has them on its PATH.
import { spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";

export const installed = (...path) => join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), ...path);

export const modules = join(import.meta.dirname, "../../node_modules");

process.env.PATH = [installed("slipway-test-tools/bin"), process.env.PATH, join(modules, ".bin")].join(":");

export const works = (command) => spawnSync("sh", ["-c", command]).status === 0;

export const lacks = (program) => !works(`command -v ${program}`);
