#!/usr/bin/env node
// Stands first on PATH under the name of a program that is not Node's, so that the preload can change its arguments.
const childProcess = require("node:child_process") as typeof import("node:child_process");
const path = require("node:path") as typeof import("node:path");

const env = { ...process.env, PATH: process.env.PATH?.split(`${__dirname}:`).join("") };
const { status } = childProcess.spawnSync(path.basename(__filename), process.argv.slice(2), { env, stdio: "inherit" });
process.exit(status ?? 1);
