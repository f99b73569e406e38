import { join } from "node:path";
import { onTestFinished } from "vitest";
import { quote } from "../../src/core/shell.ts";
import { makeRepo, writeFiles } from "./repo.ts";
import { NODE_PROJECT } from "./team.ts";

/** Quickest first. With "detected", the project's own `npm test` runs. */
const RUNNERS = {
  shell: { command: quote("sh", join(import.meta.dirname, "run-tests.sh")), tool: "junit" },
  node: { command: "node --test", tool: "node-test" },
};

/** `files` are committed on top of a small Node project; `dir` names a folder to use instead. */
export function projectDir(configHome, { dir, files = {}, beforeTests, ...options }) {
  const { runner = dir || files["package.json"] ? "detected" : "shell" } = options;
  if (runner !== "detected") {
    const { command, tool } = RUNNERS[runner];
    const line = JSON.stringify(beforeTests ? `${beforeTests}; ${command}` : command);
    writeFiles(configHome, { "slipway/config.toml": `[checks]\ntest = { command = ${line}, tool = "${tool}" }\n` });
    onTestFinished(() => writeFiles(configHome, { "slipway/config.toml": null }));
  }
  return dir ?? makeRepo({ ...NODE_PROJECT, ...files });
}
